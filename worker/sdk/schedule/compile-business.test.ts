import { expect, test } from "vitest";
import { asset, assetsOrTime } from "../schedule.ts";
import { businessDays } from "./business.ts";
import { compileSchedule } from "./compile.ts";

test("a business schedule is dated when it fires, and says what it does", () => {
  expect(compileSchedule({ schedule: businessDays("tokyo", "0 18 * * *", { nth: "last" }) })).toMatchObject({
    summary: "0 18 * * * on the last business day of the month (tokyo)",
    logicalDate: "firing",
    timetable: { kind: "business", calendar: "tokyo", expressions: ["0 18 * * *"], nth: [-1] },
  });
  const payday = businessDays("tokyo", "0 9 25 * *", { shift: "before" });
  expect(compileSchedule({ schedule: assetsOrTime(asset("a"), payday) }).summary).toBe(
    "0 9 25 * *, or the business day before (tokyo), or assets: a",
  );
});

test.each([
  [["", "@daily"], "a calendar's name first"],
  [["tokyo", { nth: 1 }], "a recurring cron text second"],
  [["tokyo", "@once"], "a recurring cron text second"],
  [["tokyo", "18:00"], "not a usable cron text"],
  [["tokyo", "@daily", { nth: 0 }], "nth must be"],
  [["tokyo", "@daily", { nth: [] }], "nth must be"],
  [["tokyo", "@daily", "last"], "as its options"],
  [["tokyo", "@daily", { shfit: "after" }], "as its options"],
  [["tokyo", "@daily", { shift: "next" }], '"before" or "after"'],
  [["tokyo", "@daily", { shift: "after", nth: 1 }], "leave out shift"],
  [["tokyo", "* * * * *", { shift: "after" }], "at most 100 times a day"],
])("businessDays(%j) is refused", (given, cause) => {
  expect(() => compileSchedule({ schedule: businessDays(...(given as [never, never])) })).toThrow(cause);
});
