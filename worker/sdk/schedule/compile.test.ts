import { DateTime, Duration } from "luxon";
import { expect, test } from "vitest";
import { allOf, anyOf, asset, assetsOrTime, dates } from "../schedule.ts";
import { compileSchedule } from "./compile.ts";

const [a, b, c] = ["a", "b", "c"].map(asset);

test("a DAG with no schedule has no summary and no timetable", () => {
  expect(compileSchedule({})).toEqual({
    summary: null,
    timezone: "UTC",
    catchup: false,
    logicalDate: "start",
  });
});

test.each([
  [" @Daily ", "0 0 * * *"],
  ["@QUARTERLY", "0 0 1 */3 *"],
  ["0  9\t* * mon-Fri\r\n", "0 9 * * MON-FRI"],
])("%j is the same timetable as %j", (typed, clean) => {
  expect(compileSchedule({ schedule: typed }).timetable).toEqual({ kind: "cron", expressions: [clean] });
});

test("equal durations are the same timetable", () => {
  const expected = { kind: "interval", months: 0, days: 0, milliseconds: 5_400_000 };
  expect(compileSchedule({ schedule: { hours: 1.5 } }).timetable).toEqual(expected);
  expect(compileSchedule({ schedule: Duration.fromISO("PT90M") }).timetable).toEqual(expected);
});

test.each([
  "2021-01-02",
  "2021/1/2",
  "20210102",
  "2021-01-02 0:00",
  "2021-01-02t00:00:00",
  "2021-01-01T15:00:00Z",
  "2021-01-01 15:00 UTC",
  "2021-01-01 16:00:00 +01:00",
  new Date("2021-01-01T15:00Z"),
  DateTime.fromISO("2021-01-01T10:00", { zone: "America/New_York" }),
])("the start date %s is midnight in Tokyo", (startDate) => {
  expect(compileSchedule({ startDate, timezone: "asia/tokyo" })).toMatchObject({
    startDate: "2021-01-01T15:00:00.000Z",
    timezone: "Asia/Tokyo",
  });
});

test("a list of assets means all of them, and conditions nest", () => {
  expect(compileSchedule({ schedule: [a, b] }).assets).toEqual({ all: ["a", "b"] });
  expect(compileSchedule({ schedule: assetsOrTime(anyOf(allOf(a, b), [c]), "@daily") })).toMatchObject({
    summary: "@daily, or assets: (a & b) | c",
    assets: { any: [{ all: ["a", "b"] }, "c"] },
    timetable: { kind: "cron" },
  });
});

test.each<[any, string]>([
  [{ schedule: "0 9 * *" }, "five fields"],
  [{ schedule: "" }, "five fields"],
  [{ schedule: "61 * * * *" }, "expected range 0-59"],
  [{ schedule: "0 0 30 2 *" }, "never fires"],
  [{ schedule: "0 0 31 4,6 *" }, "never fires"],
  [{ schedule: "H * * * *" }, "no fixed value"],
  [{ schedule: "@fortnightly" }, "the presets are"],
  [{ schedule: ["@once", "@daily"] }, "one of several"],
  [{ schedule: [a, "@daily"] }, "assetsOrTime"],
  [{ schedule: [] }, "cron texts or assets"],
  [{ schedule: anyOf() }, "no assets"],
  [{ schedule: anyOf("a" as any) }, "where an asset belongs"],
  [{ schedule: 300 }, "has no unit"],
  [{ schedule: {} }, "one second"],
  [{ schedule: { hours: -1 } }, "no negative part"],
  [{ schedule: { huors: 1 } }, "huors"],
  [{ schedule: new Date(0) }, "dates([...])"],
  [{ schedule: dates([]) }, "a list of 1 to"],
  [{ schedule: { next: () => null } }, "needs a summary"],
  [{ timezone: "Mars/Olympus" }, "IANA name"],
  [{ timezone: "BST" }, "IANA name"],
  [{ timezone: "+09:00" }, "IANA name"],
  [{ startDate: "01/02/2021" }, "day or the month first"],
  [{ startDate: "2021-02-30" }, "is not a date"],
  [{ startDate: "09:00" }, "is not a date"],
  [{ startDate: 1609459200 }, "is not a date"],
  [{ startDate: "2021-02-01", endDate: "2021-01-01" }, "is before startDate"],
  [{ schedule: "@daily", catchup: true }, "needs a startDate"],
  [{ catchup: "false" }, 'true, false or "latest"'],
  [{ logicalDate: "end" }, '"start" or "firing"'],
])("%j is refused with its cause", (options, message) => {
  expect(() => compileSchedule(options)).toThrow(message);
});

test("the current time is refused as a start date, with the reason", () => {
  expect(() => compileSchedule({ startDate: new Date() })).toThrow("change each time the file is loaded");
  expect(() => compileSchedule({ startDate: DateTime.now() })).toThrow("change each time the file is loaded");
});

test.each(["", " padded", "two\nlines", "x".repeat(1501)])("the unusable asset URI %# is refused", (uri) => {
  expect(() => asset(uri)).toThrow("asset() needs a name or URI");
});
