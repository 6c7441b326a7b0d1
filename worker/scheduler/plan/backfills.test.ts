import { expect, test } from "vitest";
import { chain } from "../../sdk/dependencies.ts";
import { group } from "../../sdk/group.ts";
import { task } from "../../sdk/task.ts";
import { short, startBench } from "./test-support/bench.ts";

const failure = { state: "failed", error: "no", mayRetry: false };

async function startWithDag(options = {}, body?: () => void) {
  const bench = await startBench("2025-12-01T12:00Z");
  await bench.publish("job", { schedule: "@daily", ...options }, body);
  return {
    ...bench,
    async backfill(from: string, to: string, more = "") {
      const id = await bench.value(`select millrace.backfill('job', $1, $2 ${more})`, [from, to]);
      await bench.settle();
      return id;
    },
    progress: async (id: number) =>
      (await bench.rows("select * from millrace.backfills where backfill_id = $1", [id]))[0],
    actions: (id: number) =>
      bench.database.column(
        "select action from millrace.backfill_runs where backfill_id = $1 order by position",
        [id],
      ),
  };
}

const datesOf = (batches) => batches.flat().map((claim) => claim.date);

test("200 days are complete only when every day has ended, and don't delay today's run", async () => {
  const bench = await startWithDag({ maxActiveRuns: 1 });
  const id = await bench.backfill("2025-01-01", "2025-07-19", ", max_active_runs => 8");
  const [straggler, ...others] = await bench.exchange();
  expect(others).toHaveLength(7);
  expect((await bench.runs("job")).length).toBeLessThan(100);

  await bench.jumpTo("2025-12-02T00:00Z");
  const today = await bench.exchange();
  expect(today).toMatchObject([{ runId: "scheduled__2025-12-01T00:00:00+00:00" }]);

  const batches = await bench.drain([...others, ...today]);
  expect(Math.max(...batches.map((batch) => batch.length))).toBe(7);
  expect(await bench.progress(id)).toMatchObject({
    state: "running",
    total: 200,
    succeeded: 199,
    ended_at: null,
  });
  await bench.drain([straggler], failure);
  expect(await bench.progress(id)).toMatchObject({ state: "completed", succeeded: 199, failed: 1 });
});

test("bounds are inclusive and read in the DAG's zone, whatever the session's zone and date style", async () => {
  const bench = await startWithDag({ timezone: "Asia/Tokyo" });
  const session = await bench.database.session();
  await session.query("set timezone = 'America/Los_Angeles'; set datestyle = 'German, DMY'");
  for (const bounds of [
    "'2025-01-02', '2025-01-03'",
    "' 2025/1/2', '20250103'",
    "date '2025-01-02', date '2025-01-02' + 1",
    "'2025-01-01T15:00:00Z', '2025-01-02 16:00 +01:00'",
    "timestamptz '2025-01-01 15:00Z', timestamptz '2025-01-02 15:00Z'",
  ]) {
    const { rows } = await session.query(`select millrace.backfill('job', ${bounds}, dry_run => true) as id`);
    await bench.settle();
    const listed = await bench.database.column(
      "select logical_date from millrace.backfill_runs where backfill_id = $1 order by position",
      [rows[0].id],
    );
    expect(listed.map(short), bounds).toEqual(["2025-01-01T15:00", "2025-01-02T15:00"]);
  }
  expect(await bench.runs("job")).toEqual([]);
});

test("existing runs are kept, or rerun if failed or ended, as a dry run foretells", async () => {
  const bench = await startWithDag();
  await bench.backfill("2025-01-01", "2025-01-03");
  const [good, bad, slow] = await bench.exchange();
  await bench.exchange([good]);
  await bench.exchange([bad], failure);

  const foretell = async (behavior: string) =>
    bench.actions(
      await bench.backfill("2025-01-01", "2025-01-04", `, true, reprocess_behavior => '${behavior}'`),
    );
  expect(await foretell("none")).toEqual(["already_exists", "already_exists", "in_flight", "create"]);
  expect(await foretell("Completed")).toEqual(["rerun", "rerun", "in_flight", "create"]);
  const foretold = await foretell("failed");
  expect(foretold).toEqual(["already_exists", "rerun", "in_flight", "create"]);

  const id = await bench.backfill("2025-01-01", "2025-01-04", ", reprocess_behavior => 'failed'");
  expect(await bench.actions(id)).toEqual(foretold);
  expect(datesOf(await bench.drain())).toEqual(["2025-01-02", "2025-01-04"]);
  expect(await bench.progress(id)).toMatchObject({ state: "running", kept: 1, succeeded: 2, running: 1 });
  await bench.drain([slow]);
  expect(await bench.progress(id)).toMatchObject({ state: "completed", succeeded: 3 });
});

test("a backfill runs newest first, with its conf and only the chosen tasks, and a later one does the rest", async () => {
  const bench = await startWithDag({}, () => void chain(...["a", "b", "c"].map((id) => task(id, () => 1)())));
  await bench.backfill(
    "2025-01-01",
    "2025-01-02",
    `, max_active_runs => 1, run_backwards => true, task_ids => '{b}', conf => '{"full": true}'`,
  );
  expect((await bench.drain()).flat()).toMatchObject([
    { date: "2025-01-02", taskId: "b", conf: { full: true } },
    { date: "2025-01-01", taskId: "b", conf: { full: true } },
  ]);
  await bench.backfill("2025-01-01", "2025-01-01", ", reprocess_behavior => 'completed'");
  expect((await bench.drain()).flat().map((claim) => claim.taskId)).toEqual(["a", "b", "c"]);
});

test("a rerun uses the DAG's current code", async () => {
  const bench = await startWithDag();
  await bench.backfill("2025-01-01", "2025-01-01");
  await bench.drain([], failure);
  await bench.publish("job", { schedule: "@daily" }, () => void task("mended", () => 1)());
  await bench.backfill("2025-01-01", "2025-01-01", ", reprocess_behavior => 'failed'");
  expect((await bench.drain()).flat()).toMatchObject([{ taskId: "mended" }]);
  expect(await bench.rows("select state, dag_version from millrace.dag_runs")).toEqual([
    { state: "success", dag_version: 2 },
  ]);
});

test("a rerun counts under the key of its new conf", async () => {
  const bench = await startWithDag({ params: { customer: "a" }, limitPerKey: { key: "params.customer" } });
  await bench.backfill("2025-01-01", "2025-01-01");
  await bench.drain();
  await bench.rows(`select millrace.trigger_dag('job', '{"customer": "b"}')`);
  await bench.settle();
  const rival = await bench.exchange();
  expect(rival).toHaveLength(1);
  const rerun = `, reprocess_behavior => 'completed', conf => '{"customer": "b"}'`;
  await bench.backfill("2025-01-01", "2025-01-01", rerun);
  expect(await bench.exchange()).toEqual([]);
  expect(await bench.exchange(rival)).toMatchObject([{ date: "2025-01-01", conf: { customer: "b" } }]);
});

test("a rerun gives a group its retries back", async () => {
  const options = { retries: 1, retryDelay: { seconds: 0 } };
  const bench = await startWithDag({}, () => void group("g", () => void task("a", () => 1)(), options));
  for (const more of ["", ", reprocess_behavior => 'failed'"]) {
    await bench.backfill("2025-01-01", "2025-01-01", more);
    expect(await bench.drain([], { ...failure, mayRetry: true })).toHaveLength(2);
  }
});

test("pausing starts no more runs, and cancelling leaves the rest to a later backfill", async () => {
  const bench = await startWithDag({ maxActiveRuns: 2 });
  const id = await bench.backfill("2025-01-01", "2025-01-06");
  const first = await bench.exchange();
  await bench.rows("select millrace.pause_backfill($1)", [id]);
  expect(await bench.drain(first)).toEqual([]);
  expect(await bench.progress(id)).toMatchObject({ state: "paused", succeeded: 2 });

  await bench.rows("select millrace.unpause_backfill($1)", [id]);
  const second = await bench.exchange();
  await bench.rows("select millrace.cancel_backfill($1)", [id]);
  expect(await bench.drain(second)).toEqual([]);
  expect(await bench.progress(id)).toMatchObject({ state: "cancelled", succeeded: 4, failed: 0, pending: 2 });
  await expect(bench.rows("select millrace.pause_backfill($1)", [id])).rejects.toThrow("has ended");

  await bench.backfill("2025-01-01", "2025-01-06");
  expect(datesOf(await bench.drain())).toEqual(["2025-01-05", "2025-01-06"]);
});

test("cancelling fails a rerun that has not started, and leaves the runs after it alone", async () => {
  const bench = await startWithDag();
  await bench.backfill("2025-01-01", "2025-01-02");
  await bench.drain();
  const id = await bench.backfill(
    "2025-01-01",
    "2025-01-02",
    ", false, 1, reprocess_behavior => 'completed'",
  );
  await bench.rows("select millrace.cancel_backfill($1)", [id]);
  expect(await bench.drain()).toEqual([]);
  expect(await bench.database.column("select state from millrace.dag_runs order by logical_date")).toEqual([
    "failed",
    "success",
  ]);
});

test("a paused DAG's backfill waits for it, stops at today, and clears the list of missed intervals", async () => {
  const bench = await startWithDag({ pausedOnCreation: true, startDate: "2025-11-27" });
  await bench.backfill("2025-11-27", "2026-01-01");
  expect(await bench.drain()).toEqual([]);
  await bench.rows("select millrace.unpause_dag('job')");
  await bench.settle();
  expect(await bench.missed("job")).not.toEqual([]);
  expect(datesOf(await bench.drain())).toEqual(["2025-11-27", "2025-11-28", "2025-11-29", "2025-11-30"]);
  expect(await bench.missed("job")).toEqual([]);
});

test("a range with no interval, or with too many, fails and says so", async () => {
  const bench = await startWithDag({ schedule: { minutes: 2 } });
  const empty = await bench.backfill("2025-01-01 00:01", "2025-01-01 00:01");
  expect(await bench.progress(empty)).toMatchObject({
    state: "failed",
    error: expect.stringContaining("No interval"),
  });
  const huge = await bench.backfill("1990-01-01", "2025-01-01");
  expect(await bench.progress(huge)).toMatchObject({
    total: 0,
    error: expect.stringContaining("more than 100000"),
  });
});

test("a backfill that can't be meant is refused with its cause", async () => {
  const bench = await startWithDag({ defaults: { dependsOnPast: true } });
  await bench.publish("unscheduled", {});
  const range = "'job', '2025-01-01', '2025-01-02'";
  for (const [args, message] of [
    ["'nobody', '2025-01-01', '2025-01-02'", "There is no DAG"],
    ["'unscheduled', '2025-01-01', '2025-01-02'", "no recurring schedule"],
    ["'job', '2025-01-02', '2025-01-01'", "is after to_date"],
    ["'job', '2026-01-01', '2026-01-02'", "in the future"],
    ["'job', '01/02/2025', '2025-03-01'", "day or the month first"],
    ["'job', '2025-01-01', null", "to_date NULL is not a date"],
    ["'job', '2025-02-30', '2025-03-01'", "out of range"],
    [`${range}, max_active_runs => 0`, "no run could start"],
    [`${range}, run_backwards => true`, "can't run backwards"],
    [`${range}, reprocess_behavior => 'all'`, "is unknown"],
    [`${range}, task_ids => '{only,olny}'`, "has no task 'olny'"],
    [`${range}, task_ids => '{}'`, "task_ids is empty"],
    [`${range}, conf => '[]'`, "JSON object"],
  ]) {
    await expect(bench.rows(`select millrace.backfill(${args})`), args).rejects.toThrow(message);
  }
});
