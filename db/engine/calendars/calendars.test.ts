import * as fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { useDatabase } from "../../test-support/database.ts";

const database = useDatabase();
beforeAll(() => database.setClock("2025-06-01Z"));

const call = (text: string, ...values: unknown[]) => database.value(`select millrace.${text}::text`, values);
const load = (name: string, days: unknown, replace = false) =>
  call("import_calendar($1, $2, $3)", name, JSON.stringify(days), replace);
const coverage = (name: string) =>
  database.value(
    "select concat_ws(' ', first_day, covers_until, holidays) from millrace.calendars where name = $1",
    [name],
  );

test("adding business days agrees with counting them one by one", async () => {
  const dateOf = (day: number) => new Date(Date.UTC(2025, 0, 1 + day));
  const iso = (day: number) => dateOf(day).toISOString().slice(0, 10);
  const listed = fc.uniqueArray(fc.tuple(fc.nat(90), fc.boolean()), {
    selector: ([day]) => day,
    minLength: 1,
    size: "medium",
  });
  const sums = fc.array(fc.tuple(fc.nat(90), fc.integer({ min: -30, max: 30 })), { minLength: 8 });
  const property = fc.asyncProperty(
    fc.subarray([1, 2, 3, 4, 5, 6, 7], { maxLength: 6 }),
    listed,
    sums,
    async (weekend, days, sums) => {
      await call("set_calendar('any', $1, first_day => '-infinity', covers_until => 'infinity')", weekend);
      await load(
        "any",
        days.map(([day, is_business_day]) => ({ day: iso(day), is_business_day })),
        true,
      );
      const isWorked = (day: number) =>
        new Map(days).get(day) ?? !weekend.includes(dateOf(day).getUTCDay() || 7);
      for (const [from, count] of sums) {
        let day = from;
        for (let left = Math.abs(count); left > 0; left -= Number(isWorked(day))) day += Math.sign(count);
        while (!isWorked(day)) day++;
        expect(
          await call(
            "add_business_days('any', $1, $2) || ' ' || millrace.is_business_day('any', $1)",
            iso(from),
            count,
          ),
        ).toBe(`${iso(day)} ${isWorked(from)}`);
      }
    },
  );
  await fc.assert(property, { seed: 12, numRuns: 20 });
});

test("a calendar covers the years that its lists speak for, and guesses at no other", async () => {
  expect(
    await load("bank", [
      { day: "2025/1/1", name: "元日" },
      { day: "2025-01-01", name: "元日" },
      "2024-01-01",
      "2030-01-01",
    ]),
  ).toBe("3");
  expect(await coverage("bank")).toBe("2024-01-01 2025-12-31 3");
  await call("set_calendar_day('bank', '2026-01-02')");
  expect(await call("add_business_days('bank', '2025-12-30', 1)")).toBe("2025-12-31");
  await expect(call("add_business_days('bank', '2025-12-30', 2)")).rejects.toThrow(
    "can't tell whether 2026-01-01 is a business day: it covers dates until 2025-12-31",
  );
  await expect(call("is_business_day('bank', '2023-12-29')")).rejects.toThrow("covers dates from 2024-01-01");
  await load("bank", ["2026-01-01"]);
  expect(await call("add_business_days('bank', '2025-12-30', 2)")).toBe("2026-01-05");
  await load("bank", ["2026-01-01"], true);
  expect(await coverage("bank")).toBe("2026-01-01 2026-12-31 1");

  await call("set_calendar('by_hand')");
  expect(await call("is_business_day('by_hand', '2999-01-01')")).toBe("true");
  await call("set_calendar_day('by_hand', '2025-12-25')");
  expect(await coverage("by_hand")).toBe("2025-01-01 2025-12-31 1");
});

test("a calendar shows in health from 60 days before its end", async () => {
  const problems = () =>
    database.column("select subject from millrace.health where problem = 'calendar_running_out'");
  await call("set_calendar('short', covers_until => '2025-07-31')");
  expect(await problems()).toEqual([]);
  await call("set_calendar('short', covers_until => '2025-07-30')");
  expect(await problems()).toEqual(["short"]);
});

test("bad input names its cause and changes nothing", async () => {
  await load("kept", ["2025-01-01"]);
  const state = () =>
    database.rows(
      "select * from millrace.calendars c left join millrace.calendar_days d on d.calendar = c.name order by 1, day",
    );
  const before = await state();
  const lists = [
    [["2025-05-05", "2025-02-30"], "Entry 2: the day '2025-02-30' does not exist"],
    [["2025-05-05", "03/04/2025"], "Entry 2: the day '03/04/2025' could have the day or the month first"],
    [["2025-05-05T00:00+09:00"], "has a time"],
    [[{ date: "2025-05-05" }], "Entry 1 is not a calendar's day"],
    [["2025-05-05", { day: "2025-05-05", is_business_day: true }], "both as a holiday and as a business day"],
    [[], "a list of 1 to"],
    [{}, "a list of 1 to"],
  ] as const;
  for (const [days, cause] of lists) {
    for (const name of ["kept", "new"]) await expect(load(name, days, true)).rejects.toThrow(cause);
  }
  const calls = [
    ["set_calendar('kept', '{0,6}')", "not a list of days from 1 to 7"],
    ["set_calendar('kept', '{6,null}')", "not a list of days from 1 to 7"],
    ["set_calendar('kept', '{1,2,3,4,5,6,7}')", "no day to work"],
    ["set_calendar('kept', covers_until => '2020-01-01')", "would cover no day"],
    ["set_calendar('kept', must_exist => false)", "already exists"],
    ["set_calendar(' ')", "can't be a calendar's name"],
    ["set_calendar_day('new', '2025-01-02')", "There is no calendar 'new'"],
    ["set_calendar_day('kept', 'infinity')", "is not a day"],
    ["delete_calendar_day('kept', '2025-01-02')", "does not list 2025-01-02"],
    ["delete_calendar('new')", "There is no calendar 'new'"],
    ["is_business_day('new', '2025-01-02')", "There is no calendar 'new'"],
    ["add_business_days('kept', '2025-01-02', null)", "can't be added"],
  ] as const;
  for (const [text, cause] of calls) await expect(call(text)).rejects.toThrow(cause);
  expect(await state()).toEqual(before);
});
