import { expect, onTestFinished, test, vi } from "vitest";
import { eventually } from "../../../db/test-support/database.ts";
import { dagFile } from "../../loader/test-support/project.ts";
import { createBench, startBench } from "./test-support/bench.ts";

/** Each workday, run at 06:00 the day after. `first` is source text that runs at the start of next(). */
const workdays = (first = "", more = "") =>
  dagFile(
    "custom",
    `{ startDate: "2025-01-01", catchup: true, schedule: { summary: "after each workday", ${more} next(after) {
      ${first};
      let start = after.startOf("day").plus({ days: 1 });
      while (start.weekday > 5) start = start.plus({ days: 1 });
      return { start, end: start.plus({ days: 1 }), runAt: start.plus({ days: 1, hours: 6 }) };
    } } }`,
  );

async function deploy(bench, source: string) {
  bench.project.write({ "custom.ts": source });
  await bench.project.load();
  expect(await bench.project.errors()).toEqual([]);
}

const faults = (bench) => bench.rows("select stage, message from millrace.schedule_errors");

test("a custom timetable gives scheduled, manual and backfill runs", async () => {
  const bench = await startBench("2025-01-07T03:00Z");
  await deploy(bench, workdays());
  await bench.rows(
    "select millrace.trigger_dag('custom'), millrace.backfill('custom', '2024-12-27', '2024-12-29')",
  );
  await bench.drain();
  expect(await bench.runs("custom")).toEqual([
    "2024-12-27 2024-12-28",
    "2025-01-01 2025-01-02",
    "2025-01-02 2025-01-03",
    "2025-01-03 2025-01-04",
    "2025-01-03 2025-01-04",
  ]);
  expect(await bench.rows("select schedule, next_run_at from millrace.dags")).toEqual([
    { schedule: "after each workday", next_run_at: new Date("2025-01-07T06:00Z") },
  ]);
});

test("one that throws keeps the runs it gave, shows its error, and goes on once mended", async () => {
  const bench = await startBench("2025-01-07T12:00Z");
  await deploy(bench, workdays('if (after.day === 2) throw new Error("no calendar\\0")'));
  await eventually(async () =>
    expect(await faults(bench)).toEqual([{ stage: "timetable", message: "no calendar\\0" }]),
  );
  await bench.settle();
  expect(await bench.runs("custom")).toHaveLength(2);
  await deploy(bench, workdays());
  await eventually(async () => expect(await bench.runs("custom")).toHaveLength(4));
  expect(await faults(bench)).toEqual([]);
});

test("one that never returns is stopped and reported, and other DAGs go on", async () => {
  const bench = await createBench("2025-01-03T12:00Z");
  await deploy(bench, workdays("for (;;)"));
  await bench.startScheduler(2);
  await bench.publish("other", { schedule: "@daily", catchup: "latest" });
  await eventually(async () => expect(await bench.runs("other")).toHaveLength(1));
  await eventually(async () =>
    expect(await faults(bench)).toEqual([{ stage: "timetable", message: expect.stringContaining("2 s") }]),
  );
});

test("a manual run waits while manualInterval fails, and starts once it is mended", async () => {
  const bench = await startBench("2024-12-01Z");
  await deploy(bench, workdays("", 'manualInterval() { throw new Error("not yet"); },'));
  // The first answer finds the plan locked.
  const holder = await bench.database.session();
  await holder.query("begin; select from millrace_engine.plans for no key update");
  await bench.rows("select millrace.trigger_dag('custom', logical_date => '2024-11-05Z')");
  const putOff =
    "select from millrace_jobs.jobs where task_identifier = 'resolve_intervals' and run_at > created_at + '0.5 s'";
  await eventually(async () => expect(await bench.rows(putOff)).not.toEqual([]));
  await holder.query("commit");
  await eventually(async () =>
    expect(await faults(bench)).toEqual([
      { stage: "manual_interval", message: expect.stringContaining("not yet") },
    ]),
  );
  await deploy(bench, workdays("", "manualInterval: (end) => ({ start: end.minus({ days: 2 }), end }),"));
  await eventually(async () => expect(await bench.exchange()).toHaveLength(1));
  expect(await bench.runs("custom")).toEqual(["2024-11-03 2024-11-05"]);
  expect(await faults(bench)).toEqual([]);
});

test("backfills that wait for a child process go on though the scheduler's clock is days ahead", async () => {
  const bench = await createBench("2024-12-31Z");
  await deploy(bench, workdays());
  await bench.rows(
    "select millrace.backfill('custom', day, day) from unnest('{2024-12-02,2024-12-03,2024-12-04}'::text[]) day",
  );
  const realNow = Date.now;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => realNow() + 3 * 86_400_000);
  onTestFinished(() => clock.mockRestore());
  await bench.startScheduler();
  await eventually(async () => expect(await bench.runs("custom")).toHaveLength(3));
});
