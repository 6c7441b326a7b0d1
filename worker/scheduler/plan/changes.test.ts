import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { eventually } from "../../../db/test-support/database.ts";
import { short, startBench } from "./test-support/bench.ts";

const daily = { schedule: "@daily", startDate: "2025-01-01", logicalDate: "firing" } as const;
const modes = { never: false, latest: "latest", all: true } as const;
const id = (day: string) => `scheduled__2025-${day}T00:00:00+00:00`;

/** A daily DAG for each catchup mode, whose first run is due on 2 January, with two schedulers. */
async function start(options: object = {}) {
  const bench = await startBench("2025-01-01T12:00Z");
  await bench.startScheduler();
  async function publish(more: object = {}) {
    for (const [dagId, catchup] of Object.entries(modes)) {
      await bench.publish(dagId, { ...daily, startDate: "2025-01-02", catchup, ...options, ...more });
    }
    await bench.settle();
  }
  await publish();
  const inEach = async (call: string, ...values: unknown[]) => {
    await bench.rows(`select millrace.${call} from millrace.dags`, values);
    await bench.settle();
  };
  const column = async (text: string, dagId: string) =>
    (await bench.rows(text, [dagId])).map((row) => Object.values(row).join(" "));
  return {
    ...bench,
    publish,
    inEach,
    skip: (day: string) => inEach("skip_run(dag_id, $1, 'stocktaking')", id(day)),
    move: (day: string, to: string) => inEach("move_run(dag_id, $1, $2::text)", id(day), `2025-${to}`),
    restore: (day: string) => inEach("restore_run(dag_id, $1)", id(day)),
    /** The days of the month of the runs, in the order in which they were made. */
    made: async (dagId: string) =>
      (
        await column(
          "select substr(run_id, 20, 2) from millrace_engine.runs where dag_id = $1 order by run_key",
          dagId,
        )
      ).join(" "),
    misses: (dagId: string) =>
      column(
        "select extract(day from logical_date at time zone 'UTC'), reason from millrace.missed_intervals where dag_id = $1 order by 1",
        dagId,
      ),
  };
}

test("a skipped run is left out, a moved one goes past its neighbours, and a restored one is as before", async () => {
  const bench = await start();
  await bench.skip("01-02");
  await bench.move("01-03", "01-05 06:00");
  await bench.move("01-06", "01-03 06:00");
  await bench.skip("01-04");
  await bench.restore("01-04");
  await bench.move("01-05", "02-01");
  await bench.restore("01-05");

  const plan = await bench.rows(
    "select * from millrace.upcoming_runs where dag_id = 'all' order by run_at limit 5",
  );
  expect(
    plan.map((run) => [run.run_id, run.state, short(run.run_at), short(run.original_run_at), run.reason]),
  ).toEqual([
    [id("01-02"), "skipped", "2025-01-02", "2025-01-02", "stocktaking"],
    [id("01-06"), "moved", "2025-01-03T06:00", "2025-01-06", null],
    [id("01-04"), "planned", "2025-01-04", "2025-01-04", null],
    [id("01-05"), "planned", "2025-01-05", "2025-01-05", null],
    [id("01-03"), "moved", "2025-01-05T06:00", "2025-01-03", null],
  ]);
  expect(await bench.rows("select distinct next_run_at, next_logical_date from millrace.dags")).toEqual([
    { next_run_at: new Date("2025-01-03T06:00Z"), next_logical_date: new Date("2025-01-06Z") },
  ]);
  expect(await bench.misses("all")).toEqual([]);

  for (const moment of ["03T05:00", "03T07:00", "04T01:00", "05T01:00"])
    await bench.jumpTo(`2025-01-${moment}Z`);
  const upcoming =
    "select run_at from millrace_engine.upcoming_run((select dag_key from millrace_engine.dags where dag_id = 'all'), $1)";
  expect(await bench.rows(upcoming, [id("01-03")])).toEqual([{ run_at: new Date("2025-01-05T06:00Z") }]);
  expect(await bench.rows(upcoming, [id("01-07")])).toEqual([{ run_at: new Date("2025-01-07Z") }]);
  expect(await bench.rows(upcoming, [id("01-06")])).toEqual([]);
  await bench.jumpTo("2025-01-07T01:00Z");
  for (const dagId of Object.keys(modes)) {
    expect(await bench.made(dagId)).toBe("06 04 05 07 03");
    expect(await bench.misses(dagId)).toEqual(["2 skipped"]);
  }
  expect(await bench.rows("select distinct skip_reason from millrace.missed_intervals")).toEqual([
    { skip_reason: "stocktaking" },
  ]);

  await bench.rows(`insert into millrace_engine.passed_over_runs
    select dag_key, '2025-01-01Z', '2025-01-01Z', '2025-01-01Z', 'overlap', '2025-01-07Z' from millrace_engine.dags`);
  expect(await bench.rows("select * from millrace.health where problem = 'missed_intervals'")).toEqual([]);

  // Starting over to catch up must not bring the skipped run back.
  await bench.publish({ catchup: true, startDate: "2025-01-01" });
  for (const dagId of Object.keys(modes)) expect(await bench.made(dagId)).toBe("06 04 05 07 03 01");
});

test("after an outage a moved run is made and takes no other's place, but a pause can make it miss", async () => {
  const bench = await start();
  await bench.move("01-02", "01-02 06:00");
  await bench.skip("01-05");
  await bench.jumpTo("2025-01-05T12:00Z");
  expect(await bench.made("never")).toBe("04 02");
  expect(await bench.misses("latest")).toEqual(["3 outage", "5 skipped"]);
  expect(await bench.made("all")).toBe("03 04 02");

  await bench.inEach("pause_dag(dag_id)");
  await bench.move("01-06", "01-06 06:00");
  await bench.move("01-07", "01-09 06:00");
  await bench.jumpTo("2025-01-08T12:00Z");
  expect(await bench.made("all")).toBe("03 04 02");
  await bench.inEach("unpause_dag(dag_id)");
  await bench.jumpTo("2025-01-09T12:00Z");
  expect(await bench.made("never")).toBe("04 02 09 07");
  expect(await bench.misses("never")).toEqual(["3 outage", "5 skipped", "6 paused", "8 paused"]);
  for (const dagId of ["latest", "all"]) expect(await bench.made(dagId)).toMatch(/02 08 06 09 07$/);
});

test("a run far ahead is planned on request, and changes outlast new firing times", async () => {
  const bench = await start({ logicalDate: "start" });
  await expect(bench.skip("03-20")).rejects.toMatchObject({
    message: expect.stringContaining(`its plan ends with '${id("01-17")}'`),
    hint: expect.stringContaining("plan_ahead"),
  });
  const reaches = (dagId: string, day: string) =>
    bench.value("select millrace.plan_ahead($1, $2::text)", [dagId, day]);
  expect(await reaches("never", "2025-03-31")).toBe(false);
  await bench.settle();
  expect(await reaches("never", "2025-03-31")).toBe(true);
  expect(await bench.upcoming("all")).toHaveLength(16);
  await bench.inEach("plan_ahead(dag_id, '2025-03-31')");
  await bench.skip("03-20");
  await bench.move("03-21", "01-01 13:00");
  await bench.move("01-02", "01-04 13:00");
  await bench.jumpTo("2025-01-03T01:00Z");
  expect(await bench.runs("never")).toEqual(["2025-03-21 2025-03-22"]);

  await bench.publish({ schedule: "0 0 * * MON-SAT" });
  await bench.jumpTo("2025-01-04T14:00Z");
  for (const dagId of Object.keys(modes)) {
    expect(await bench.runs(dagId)).toEqual([
      "2025-01-02 2025-01-03",
      "2025-01-03 2025-01-04",
      "2025-03-21 2025-03-22",
    ]);
  }
  expect(
    await bench.rows("select distinct run_id, state from millrace.upcoming_runs where run_id = any ($1)", [
      [id("03-20"), id("03-21")],
    ]),
  ).toEqual([{ run_id: id("03-20"), state: "skipped" }]);
  const claim = (await bench.exchange()).find(({ date }) => date === "2025-01-03");
  expect(await bench.ask(claim!, "is_latest")).toEqual({ isLatest: true });

  await reaches("never", "2035-01-01");
  await bench.settle();
  await expect(reaches("never", "2035-01-01")).rejects.toThrow("at most 1000 upcoming runs");
});

test("bad input names its cause and changes nothing", async () => {
  const bench = await start({ timezone: "Atlantic/Reykjavik" });
  await bench.skip("01-03");
  await bench.move("01-04", "01-09");
  await bench.skip("01-06");
  await bench.jumpTo("2025-01-02T01:00Z");
  await bench.exchange();
  await bench.jumpTo("2025-01-04T01:00Z");
  const state = () =>
    bench.rows(
      "select *, (select count(*) from millrace.audit_log) from millrace.upcoming_runs order by 1, 3",
    );
  const before = await state();
  const refusals = [
    [() => bench.move("01-05", "01-04 00:30"), "which is in the past"],
    [() => bench.move("01-05", "soon"), "is not a date"],
    [() => bench.inEach("move_run(dag_id, $1, null)", id("01-05")), "is not a date"],
    [() => bench.restore("01-05"), "neither skipped nor moved"],
    [() => bench.skip("01-06"), "already skipped"],
    [() => bench.skip("01-02"), "has already started"],
    [() => bench.restore("01-03"), "has passed"],
    [() => bench.restore("01-04"), "was due at 2025-01-04T00:00:00+00:00, which has passed"],
    [() => bench.inEach("skip_run(dag_id, 'tomorrow')"), "has no upcoming run 'tomorrow'"],
    [() => bench.inEach("skip_run(dag_id, null)"), "has no upcoming run NULL"],
  ] as const;
  for (const [attempt, cause] of refusals) await expect(attempt()).rejects.toThrow(cause);
  expect(await state()).toEqual(before);

  await bench.inEach("move_run(dag_id, $1, now())", id("01-04"));
  expect(await bench.made("never")).toBe("02 04");
});

test("an uncommitted skip holds up no earlier run, and its own run waits for the outcome", async () => {
  const bench = await start();
  const [kept, undone] = [await bench.database.session(), await bench.database.session()];
  await kept.query(`begin; select millrace.skip_run('all', '${id("01-03")}')`);
  await undone.query(`begin; select millrace.skip_run('never', '${id("01-03")}')`);
  await bench.jumpTo("2025-01-02T01:00Z");
  await bench.jumpTo("2025-01-03T01:00Z");
  expect(await Promise.all(Object.keys(modes).map(bench.made))).toEqual(["02", "02 03", "02"]);
  await kept.query("commit");
  await undone.query("rollback");
  await bench.jumpTo("2025-01-03T02:00Z");
  await eventually(async () => expect(await bench.misses("all")).toEqual(["3 skipped"]));
  expect(await Promise.all(Object.keys(modes).map(bench.made))).toEqual(["02 03", "02 03", "02"]);
});

test("whatever is skipped, moved and restored, each other run is made once, and not before its time", async () => {
  const bench = await start();
  const [HOUR, origin] = [3_600_000, Date.parse("2025-01-01Z")];
  const step = fc.tuple(
    fc.constantFrom("skip", "move", "move", "restore", "wait", "deploy"),
    fc.nat(4),
    fc.nat(100),
  );
  // By day of the year, in hours since the origin.
  const model = new Map(
    Array.from({ length: 40 }, (_, day) => [
      day + 1,
      { at: (day + 1) * 24, isSkipped: false, isChanged: false },
    ]),
  );
  const dateOf = (hours: number) => new Date(origin + hours * HOUR).toISOString();
  let now = 12;

  async function take([action, pick, amount]: readonly [string, number, number]) {
    const [day, run] = [...model].filter(([, { at }]) => at > now)[pick]!;
    const date = dateOf(day * 24).slice(5, 10);
    if (action === "wait") {
      now += 1 + (amount % 60);
      await bench.jumpTo(dateOf(now));
    } else if (action === "deploy") {
      await bench.publish({ endDate: `${2030 + amount}-01-01` });
    } else if (action === "move") {
      Object.assign(run, { at: now + 1 + amount, isSkipped: false, isChanged: true });
      await bench.move(date, dateOf(run.at).slice(5));
    } else if (action === "skip" && !run.isSkipped) {
      Object.assign(run, { at: day * 24 > now ? day * 24 : run.at, isSkipped: true, isChanged: true });
      await bench.skip(date);
    } else if (action === "restore" && run.isChanged && day * 24 > now) {
      Object.assign(run, { at: day * 24, isSkipped: false, isChanged: false });
      await bench.restore(date);
    }
    const over = [...model].filter(([, { at }]) => at <= now);
    const dates = (isSkipped: boolean) =>
      over.filter(([, other]) => other.isSkipped === isSkipped).map(([other]) => short(dateOf(other * 24)));
    expect(await bench.runs("all")).toEqual(dates(false).map((made) => `${made} ${made}`));
    expect(await bench.missed("all")).toEqual(dates(true).map((missed) => `${missed} ${missed} skipped`));
  }
  // The steps build on each other, so a failure is not shrunk.
  await fc.assert(fc.asyncProperty(step, take), { seed: 31, numRuns: 30, endOnFailure: true });
  expect(await bench.runs("all")).not.toEqual([]);
});

test("a run has the id that it was shown with, also where a new timetable dates it apart from old runs", async () => {
  const bench = await startBench("2025-01-01T00:30Z");
  await bench.publish("job", { schedule: "@hourly", startDate: "2025-01-01" });
  await bench.jumpTo("2025-01-01T01:30Z");
  await bench.publish("job", { schedule: "@daily", startDate: "2025-01-01" });
  await bench.settle();
  const runId = await bench.value("select min(run_id) from millrace.upcoming_runs");
  expect(runId).toBe("scheduled__2025-01-01T01:00:00+00:00");
  await bench.rows("select millrace.move_run('job', $1, 'now')", [runId]);
  await bench.settle();
  expect(await bench.value("select max(run_id) from millrace.dag_runs")).toBe(runId);

  // Made early, it must not keep yet another timetable from the hours in between.
  await bench.publish("job", { schedule: "30 * * * *", startDate: "2025-01-01" });
  await bench.jumpTo("2025-01-01T02:45Z");
  expect(await bench.runs("job")).toContain("2025-01-01T01:30 2025-01-01T02:30");
});

test("the SQL in the manual runs", async () => {
  const bench = await startBench("2031-03-01Z");
  await bench.publish("daily_report", { schedule: "0 16 * * *", timezone: "Asia/Tokyo" });
  await bench.settle();
  const page = readFileSync(new URL("../../../docs/changing-the-plan.md", import.meta.url), "utf8");
  for (const [, code] of page.matchAll(/```sql\n([^]*?)```/g)) await bench.rows(code!);
  await bench.settle();
  expect(await bench.rows("select run_at from millrace.upcoming_runs where state <> 'planned'")).toEqual([
    { run_at: new Date("2031-03-05T12:00Z") },
  ]);
  expect((await bench.upcoming("daily_report")).at(-1)).toBe("2031-06-29T07:00 2031-06-30T07:00");
});

test("a hold goes with a planned run that is never made, and stays with one that is made or put off", async () => {
  const bench = await start();
  for (const day of ["01-02", "01-03", "01-04", "01-05", "01-06"])
    await bench.inEach("hold_task(dag_id, $1, 'only')", id(day));
  await bench.skip("01-02");
  await bench.move("01-03", "01-09");
  await bench.jumpTo("2025-01-05T12:00Z");
  const held =
    "select string_agg(substr(run_id, 20, 2), ' ' order by run_id) from millrace.holds where dag_id = $1";
  expect([await bench.value(held, ["latest"]), await bench.value(held, ["all"])]).toEqual([
    "03 05 06",
    "03 04 05 06",
  ]);
});
