import * as fc from "fast-check";
import { DateTime } from "luxon";
import { expect, onTestFinished, test } from "vitest";
import { connect } from "../../../db/client/connect.ts";
import { businessDays } from "../../sdk/schedule/business.ts";
import { compileSchedule } from "../../sdk/schedule/compile.ts";
import { businessFirings } from "../timetables/business.ts";
import { calendarReader } from "./business-days.ts";
import { createBench, short, startBench } from "./test-support/bench.ts";

const each = businessDays("bank", "@daily");

// 1 January 2025 is a Wednesday.
async function start(now: string, holidays?: string[]) {
  const bench = await startBench(now);
  const edit = async (call: string, ...values: unknown[]) => {
    await bench.rows(`select millrace.${call}`, values);
    await bench.settle();
  };
  const load = (days: string[]) => edit("import_calendar('bank', $1)", JSON.stringify(days));
  if (holidays) await load(holidays);
  const days = async (intervals: Promise<string[]>) =>
    (await intervals).map((interval) => interval.slice(5, 10)).join(" ");
  const errors = () =>
    bench.database.column("select dag_id || ': ' || message from millrace.schedule_errors order by 1");
  return { ...bench, edit, load, days, errors };
}

test("firings agree with a walk over each day, forwards and backwards", async () => {
  const { database, rows } = await createBench("2025-01-01Z");
  const db = connect(database.url, "scheduler");
  onTestFinished(() => db.destroy());
  const places = fc.uniqueArray(fc.constantFrom(1, 2, 5, -1, -2), { minLength: 1, maxLength: 2 });
  const cases = fc.record({
    zone: fc.constantFrom("Asia/Tokyo", "America/New_York", "Europe/Berlin", "Pacific/Auckland"),
    weekend: fc.constantFrom([6, 7], [5, 6], [7], []),
    listed: fc.uniqueArray(fc.tuple(fc.nat(119), fc.nat(4)), {
      selector: ([day]) => day,
      minLength: 15,
      maxLength: 50,
    }),
    hours: fc.constantFrom([0], [2], [23], [9, 18]),
    monthDays: fc.constantFrom(undefined, [1], [25], [9, 30, 31]),
    rule: fc.oneof(
      fc.constantFrom({}, { shift: "before" }, { shift: "after" }),
      fc.record({ shift: fc.constantFrom("before", "after") }),
      fc.record({ nth: places }),
    ),
  });
  const dateOf = (day: number) => DateTime.utc(2025, 2, 1).plus({ days: day });
  const dates = Array.from({ length: 240 }, (_, index) => dateOf(index - 62));

  const property = fc.asyncProperty(cases, async ({ zone, weekend, listed, hours, monthDays, rule }) => {
    const { nth, shift } = rule as { nth?: number[]; shift?: string };
    if (nth) monthDays = undefined;
    const exceptions = new Map(listed.map(([day, kind]) => [dateOf(day).toISODate(), kind === 0]));
    await rows(
      "select millrace.set_calendar('bank', $1, first_day => '-infinity', covers_until => 'infinity')",
      [weekend],
    );
    await rows("select millrace.import_calendar('bank', $1, true)", [
      JSON.stringify([...exceptions].map(([day, is_business_day]) => ({ day, is_business_day }))),
    ]);

    const worked = dates.filter(
      (date) => exceptions.get(date.toISODate()) ?? !(weekend as readonly number[]).includes(date.weekday),
    );
    const expected = new Set<number>();
    const [from, to] = [dateOf(0).toMillis(), dateOf(120).toMillis()];
    for (const date of dates.filter(
      ({ day }) => (monthDays as number[] | undefined)?.includes(day) ?? true,
    )) {
      let target = worked.includes(date) ? date : undefined;
      if (shift)
        target =
          shift === "after"
            ? worked.find((other) => other >= date)
            : worked.findLast((other) => other <= date);
      const month = worked.filter((other) => other.month === date.month);
      if (!target || nth?.every((place) => month.at(place > 0 ? place - 1 : place) !== date)) continue;
      for (const hour of hours) {
        const passes = target.set({ hour }).setZone(zone, { keepLocalTime: true }).getPossibleOffsets();
        const firing = Math.max(...passes.map(Number));
        if (firing > from && firing < to) expected.add(firing);
      }
    }

    const cron = `0 ${hours} ${monthDays ?? "*"} * *`;
    const { timetable } = compileSchedule({ schedule: businessDays("bank", cron, rule as object) });
    const firings = businessFirings(timetable as never, zone, await calendarReader(db)("bank"));
    const [forwards, backwards]: number[][] = [[], []];
    for (let at = await firings.after(from); at! < to; at = await firings.after(at!)) forwards!.push(at!);
    for (let at = await firings.before(to); at! > from; at = await firings.before(at!))
      backwards!.unshift(at!);
    expect(forwards).toEqual([...expected].sort((a, b) => a - b));
    expect(backwards).toEqual(forwards);
  });
  await fc.assert(property, { seed: 2025, numRuns: 20 });
});

test("catch-up, backfills and manual runs follow the calendar, and firings shifted to one time are one run", async () => {
  const bench = await start("2025-01-08T12:00Z", ["2025-01-01", "2025-01-06"]);
  const history = { startDate: "2025-01-01", catchup: true };
  await bench.publish("spans", { ...history, schedule: each, logicalDate: "start" });
  await bench.publish("shifted", {
    ...history,
    schedule: businessDays("bank", ["@daily", "0 9 * * SUN"], { shift: "after" }),
  });
  await bench.publish("close", {
    schedule: businessDays("bank", "0 8 * * *", { nth: [1, "last"] }),
    timezone: "Asia/Tokyo",
  });
  await bench.settle();
  expect(await bench.runs("spans")).toEqual([
    "2025-01-02 2025-01-03",
    "2025-01-03 2025-01-07",
    "2025-01-07 2025-01-08",
  ]);
  expect(await bench.days(bench.runs("shifted"))).toBe("01-02 01-03 01-07 01-07 01-08");
  expect(short(await bench.value("select next_run_at from millrace.dags where dag_id = 'close'"))).toBe(
    "2025-01-30T23:00",
  );

  await bench.edit("backfill('close', '2025-01-01', '2026-06-01')");
  expect(await bench.runs("close")).toEqual(["2025-01-01T23:00 2025-01-01T23:00"]);
  await bench.edit("backfill('close', '2024-12-01', '2025-01-08')");
  expect(await bench.value("select max(error) from millrace.backfills")).toContain(
    "covers dates from 2025-01-01",
  );
  await bench.edit("trigger_dag('spans', logical_date => '2025-01-06T12:00Z')");
  expect(await bench.runs("spans")).toContain("2025-01-02 2025-01-03");
  expect(await bench.runs("spans")).toHaveLength(4);
  expect(await bench.errors()).toEqual([]);
  await expect(bench.edit("delete_calendar('bank')")).rejects.toThrow("is in a DAG's schedule");
});

test("an edit replans, without a run in the past, a gap between intervals or a lost skip", async () => {
  const bench = await start("2025-01-06T12:00Z", ["2025-01-08"]);
  await bench.publish("firing", { schedule: each, startDate: "2025-01-06", catchup: true });
  await bench.publish("spans", {
    schedule: each,
    startDate: "2025-01-06",
    catchup: true,
    logicalDate: "start",
  });
  await bench.jumpTo("2025-01-08T12:00Z");
  await bench.edit("skip_run('firing', 'scheduled__2025-01-13T00:00:00+00:00')");
  await bench.edit("delete_calendar_day('bank', '2025-01-08')");
  await bench.load(["2025-01-07", "2025-01-09"]);
  await bench.edit("set_calendar_day('bank', '2025-01-11', is_business_day => true)");
  expect(await bench.days(bench.upcoming("firing"))).toMatch(/^01-10 01-11 01-13 01-14/);
  await bench.jumpTo("2025-01-13T12:00Z");
  expect(await bench.days(bench.runs("firing"))).toBe("01-06 01-07 01-10 01-11");
  expect(await bench.runs("spans")).toEqual([
    "2025-01-06 2025-01-07",
    "2025-01-07 2025-01-10",
    "2025-01-10 2025-01-11",
    "2025-01-11 2025-01-13",
  ]);

  // While no scheduler runs, the 14th falls due and is then made a holiday, as is the 15th in good time.
  await bench.scheduler.stop();
  await bench.database.setClock("2025-01-14T12:00Z");
  await bench.rows(`select millrace.import_calendar('bank', '["2025-01-14", "2025-01-15"]')`);
  await bench.database.setClock("2025-01-16T12:00Z");
  await bench.rows("select millrace_engine.fire_plans()");
  await bench.startScheduler();
  await bench.settle();
  expect(await bench.days(bench.runs("firing"))).toMatch(/01-11 01-14 01-16$/);
  expect((await bench.runs("spans")).slice(-2)).toEqual(["2025-01-13 2025-01-14", "2025-01-14 2025-01-16"]);
});

test("health names a skip or a move whose run an edit has given another date", async () => {
  const bench = await start("2025-01-06T12:00Z", ["2025-01-01"]);
  const close = (time: string) => ({ schedule: businessDays("bank", `${time} * * *`, { nth: "last" }) });
  const id = (day: string) => `scheduled__2025-${day}T00:00:00+00:00`;
  const idle = () =>
    bench.rows("select subject, detail, remedy from millrace.health where problem = 'idle_plan_change'");
  await bench.publish("close", close("0 0"));
  await bench.settle();
  await bench.edit("skip_run('close', $1, 'Audit')", id("01-31"));
  await bench.edit("move_run('close', $1, '2025-03-01')", id("02-28"));
  expect(await idle()).toEqual([]);

  await bench.load(["2025-01-31"]);
  const found = await idle();
  expect(found).toMatchObject([{ subject: id("01-31"), detail: expect.stringContaining("skipped (Audit)") }]);
  await bench.rows(/select .*/.exec(found[0].remedy)![0]);
  expect(await idle()).toEqual([]);

  await bench.scheduler.stop();
  await bench.publish("close", close("0 9"));
  expect(await idle(), "before the new plan is made").toEqual([]);
  await bench.startScheduler();
  await bench.settle();
  expect(await idle()).toMatchObject([{ subject: id("02-28"), detail: expect.stringContaining("moved") }]);
});

test("an edit is kept only until every plan has taken it in", async () => {
  const bench = await start("2025-01-06T12:00Z", ["2025-01-01"]);
  const edits = () => bench.value("select count(*)::integer from millrace_engine.calendar_edits");
  await bench.publish("daily", { schedule: each });
  await bench.settle();
  expect(await edits()).toBe(0);

  const psql = await bench.database.session();
  await psql.query("begin; select from millrace_engine.plans for update");
  await bench.rows("select millrace.set_calendar_day('bank', '2025-01-08')");
  await bench.rows("select millrace_engine.replan_calendar('bank')");
  expect(await edits()).toBe(1);
  await psql.query("commit");
  await bench.settle();
  expect(await edits()).toBe(0);
  expect(await bench.days(bench.upcoming("daily"))).toMatch(/^01-07 01-09/);
});

test("a schedule waits for a calendar that is missing or has run out, says so, and goes on once it is there", async () => {
  const bench = await start("2025-12-26T12:00Z");
  await bench.publish("all", { schedule: each, startDate: "2025-12-26", catchup: true });
  await bench.publish("never", { schedule: each });
  await bench.publish("ends", { schedule: each, endDate: "2025-12-31" });
  await bench.jumpTo("2025-12-29T12:00Z");
  expect(await bench.errors()).toEqual(Array(3).fill(expect.stringContaining('There is no calendar "bank"')));
  await bench.load(["2025-12-30"]);
  expect(await bench.errors()).toEqual([]);
  expect(await bench.days(bench.runs("all"))).toBe("12-26 12-29");
  expect(await bench.runs("never")).toEqual([]);
  expect(await bench.days(bench.upcoming("never"))).toBe("12-31");

  await bench.jumpTo("2026-01-05T12:00Z");
  expect(await bench.days(bench.runs("never"))).toBe("12-31");
  expect(await bench.errors()).toEqual(
    ["all", "never"].map((dagId) => expect.stringMatching(`${dagId}: .* covers dates until 2025-12-31`)),
  );
  await bench.load(["2026-01-01"]);
  expect(await bench.errors()).toEqual([]);
  expect(await bench.days(bench.runs("all"))).toBe("12-26 12-29 12-31 01-02 01-05");
  expect(await bench.days(bench.runs("never"))).toBe("12-31 01-05");
  expect(await bench.missed("never")).toEqual(["2026-01-02 2026-01-02 outage"]);
});
