import { expect, test } from "vitest";
import { startBench } from "../../../worker/scheduler/plan/test-support/bench.ts";
import { expireHistory } from "../../../worker/scheduler/retention.ts";
import { asset } from "../../../worker/sdk/schedule.ts";
import { task } from "../../../worker/sdk/task.ts";

type Bench = Awaited<ReturnType<typeof startBench>>;

const daily = { schedule: "@daily", startDate: "2025-01-01" };
const dates = (runs: string[]) => runs.map((run) => run.slice(8, 10));

/** Returns the totals of the kinds that had any. */
async function clean({ rows }: Bench, more = "", before = "millrace_engine.current_moment()") {
  const counts = await rows(
    `select kind, total::integer from millrace.clean_history(${before} ${more}) where total > 0`,
  );
  return Object.fromEntries(counts.map(({ kind, total }) => [kind, total]));
}

test("cleaned intervals are not run again, however the plan starts over", async () => {
  const bench = await startBench("2025-01-06T12:00Z");
  await bench.publish("daily", { ...daily, catchup: true });
  await bench.drain();
  expect(await clean(bench)).toEqual({ runs: 4 });

  for (const options of [
    { ...daily, catchup: false },
    { ...daily, catchup: true },
    {},
    { ...daily, catchup: true },
  ]) {
    await bench.publish("daily", options);
    expect(await bench.drain()).toEqual([]);
  }
  await bench.jumpTo("2025-01-07T12:00Z");
  expect(dates(await bench.runs("daily"))).toEqual(["05", "06"]);
});

test("runs that catch-up has yet to reach stay", async () => {
  const bench = await startBench("2025-01-02T12:00Z");
  await bench.publish("daily", { ...daily, catchup: true });
  await bench.drain();
  await bench.rows("select millrace.pause_dag('daily')");
  await bench.jumpTo("2025-01-06T12:00Z");
  await bench.rows(`
    set local search_path = millrace_engine;
    select create_run(dag_key, 'backfill', day::text, day, day, day + '1 day', '{}')
    from millrace_engine.dags, generate_series('2025-01-03Z'::timestamptz, '2025-01-04Z', '1 day') day;
    select millrace.mark_run(dag_id, run_id, 'failed') from millrace.dag_runs where run_type = 'backfill'`);
  expect(await clean(bench)).toEqual({});
  await bench.rows("select millrace.unpause_dag('daily')");
  expect(
    (await bench.drain())
      .flat()
      .map((claim) => claim.date)
      .sort(),
  ).toEqual(["2025-01-02", "2025-01-05"]);
});

test("a failure that dependsOnPast waits on stays, and goes on holding later runs back", async () => {
  const bench = await startBench("2025-01-06T12:00Z");
  await bench.publish("past", {}, () => void task("only", () => 1, { dependsOnPast: true })());
  const trigger = (day: string) =>
    bench.rows(`select millrace.trigger_dag('past', '{}', '${day}', '2025-01-${day}Z')`);
  for (const day of ["01", "02", "03"]) {
    await trigger(day);
    await bench.drain([], { state: day === "03" ? "failed" : "success" });
  }
  expect(await clean(bench)).toEqual({ runs: 2 });
  await trigger("04");
  expect(await bench.drain()).toEqual([]);
  expect(await clean(bench)).toEqual({});
  await bench.rows("select millrace.mark_task('past', '03', 'only', 'success')");
  expect((await bench.drain()).flat().map((claim) => claim.runId)).toEqual(["04"]);
});

test("batches are bounded, pass over a locked run, and leave live runs and other DAGs alone", async () => {
  const bench = await startBench("2025-01-06T12:00Z");
  for (const dagId of ["chosen", "other"]) await bench.publish(dagId, {});
  await bench.rows(
    "select millrace.trigger_dag(dag_id, '{}', 'r' || n) from millrace.dags, generate_series(1, 6) n",
  );
  await bench.drain();
  await bench.rows("select millrace.trigger_dag('chosen', '{}', 'live', '2020-01-01')");
  const holder = await bench.database.session();
  await holder.query("begin; select millrace.clear_tasks('chosen', 'r1')");

  const batches = [];
  do {
    batches.push(
      ...(await bench.rows(
        "select total::integer, has_more from millrace.clean_history('2030-01-01', '{chosen}', false, '{runs}', 2)",
      )),
    );
  } while (batches.at(-1).has_more);
  expect(batches.map((batch) => batch.total)).toEqual([2, 2, 1]);
  await holder.query("commit");
  expect(
    await bench.database.column("select run_id from millrace.dag_runs where dag_id = 'chosen' order by 1"),
  ).toEqual(["live", "r1"]);
  expect(await bench.value("select count(*)::integer from millrace.dag_runs where dag_id = 'other'")).toBe(6);
});

test("a dry run counts what then goes: events, versions and processes too, and the audit log only when named", async () => {
  const bench = await startBench("2025-01-06T12:00Z");
  const { rows, database } = bench;
  const emit = (uri: string) => rows("select millrace.emit_asset_event($1)", [uri]);
  await bench.publish("consumer", { schedule: asset("made") });
  await bench.publish("waiter", { schedule: [asset("awaited"), asset("never")] });
  for (const uri of ["made", "made", "awaited", "awaited"]) {
    await emit(uri);
    await bench.drain();
  }
  await bench.publish("consumer", { schedule: asset("made"), tags: ["second"] });
  // Its first try stays on version 1 when the run moves to version 2.
  await bench.publish("moved", {});
  await rows("select millrace.trigger_dag('moved', '{}', 'run')");
  await bench.drain();
  await bench.publish("moved", { tags: ["second"] });
  await rows(`
    select millrace.clear_tasks('moved', 'run', use_latest_version => true);
    select millrace_engine.end_process(millrace_engine.register_process('worker', 'gone', 1, 60), 'stopped')`);
  await bench.jumpTo("2025-01-09T12:00Z");

  expect(await clean(bench, "", "'2025-01-06Z'")).toEqual({});
  const expected = { runs: 2, asset_events: 1, versions: 1, processes: 1 };
  expect(await clean(bench, ", dry_run => true")).toEqual(expected);
  expect(await clean(bench)).toEqual(expected);
  expect(await database.column("select uri from millrace.asset_events order by 1")).toEqual([
    "awaited",
    "awaited",
    "made",
  ]);
  expect(await database.column("select dag_id || dag_version from millrace.dag_versions order by 1")).toEqual(
    ["consumer2", "moved1", "moved2", "waiter1"],
  );

  expect(await clean(bench, ", kinds => '{audit_log}'")).toEqual({ audit_log: 6 });
  expect(await database.column("select distinct action from millrace.audit_log")).toEqual(["clean_history"]);
  for (const [args, message] of [
    ["null", "needs a moment"],
    ["now(), '{absent}'", "absent"],
    ["now(), kinds => '{logs}'", "not a list of kinds"],
    ["now(), batch_size => 0", "batch_size is from 1"],
  ]) {
    await expect(rows(`select millrace.clean_history(${args})`)).rejects.toThrow(message);
  }
});

test("deleting runs covers every table that has rows for them", async () => {
  const { database } = await startBench("2025-01-06T12:00Z");
  const uncovered = await database.column(`
    select c.relname from pg_class c join pg_attribute a on a.attrelid = c.oid and a.attname = 'run_key'
    where c.relkind = 'r' and not exists (select from pg_constraint k where k.conrelid = c.oid and k.confrelid = 'millrace_engine.runs'::regclass)
      and (select prosrc from pg_proc where proname = 'delete_runs') !~ ('(delete from|update) ' || c.relname || '\\M')
    order by 1`);
  // Events and backfills outlive a run, and the other two hold only work in hand.
  expect(uncovered).toEqual(["asset_updates", "attempts", "backfill_items", "ready"]);
});

test("retention goes through every DAG in batches, and leaves what is recent", async () => {
  const bench = await startBench("2025-01-01T00:00Z");
  for (let n = 0; n < 52; n++) await bench.publish(`manual${n}`, { maxActiveRuns: 5000 });
  const addEnded = async (dagId: string, count: number) => {
    await bench.rows(
      "select millrace.trigger_dag($1, run_id => gen_random_uuid()::text) from generate_series(1, $2)",
      [dagId, count],
    );
    await bench.rows(
      `update millrace_engine.runs set state = 'success', end_date = queued_at where end_date is null`,
    );
  };
  await addEnded("manual0", 2100);
  await addEnded("manual51", 3);
  await bench.jumpTo("2025-01-20T00:00Z");
  await addEnded("manual51", 2);

  await expireHistory(bench.database.db, 10, new AbortController().signal);
  expect(await bench.rows("select dag_id, count(*)::int from millrace.dag_runs group by 1")).toEqual([
    { dag_id: "manual51", count: 2 },
  ]);
  const batches =
    "select (details ->> 'runs')::int as runs from millrace.audit_log where details ? 'runs' order by 1 desc";
  expect(await bench.rows(batches)).toEqual([{ runs: 2000 }, { runs: 100 }, { runs: 3 }]);
});
