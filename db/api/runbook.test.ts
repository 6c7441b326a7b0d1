import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type pg from "pg";
import { beforeAll, expect, test } from "vitest";
import { eventually, useInstallation } from "../../worker/test-support/installation.ts";

const runbook = readFileSync(join(import.meta.dirname, "../../docs/runbook.md"), "utf8");
const statementsIn = (text: string) => [...text.matchAll(/```sql\n([^]*?)```/g)].map((block) => block[1]!);
const notYetRun = new Set(statementsIn(runbook));

const millrace = useInstallation({ worker: false });
const nightly = { dagId: "orders", runId: "nightly" };
let psql: pg.Client;

/** A function for each statement under a heading, which runs it and gives its rows. */
function section(heading: string): any[] {
  const text = runbook.split("\n## ").find((part) => part.startsWith(heading))!;
  return statementsIn(text).map((statement) => async () => {
    notYetRun.delete(statement);
    return (await psql.query(statement)).rows;
  });
}

/** While the file `broken` exists `load` fails, and while `slow` does it waits. */
const flag = (name: string, isSet: boolean) =>
  isSet ? writeFileSync(millrace.path(name), "") : rmSync(millrace.path(name));

async function failNightly() {
  flag("broken", true);
  await millrace.rows("select millrace.clear_tasks('orders', 'nightly')");
  expect(await millrace.ended(nightly)).toBe("failed");
  flag("broken", false);
}

async function startSlowRun() {
  flag("slow", true);
  const run = await millrace.trigger("orders");
  await millrace.reaches(run, { load: "running" });
  return run;
}

beforeAll(async () => {
  await millrace.define(`
    dag("orders", {}, () => {
      const load = task("load", async () => {
        console.log("loading");
        if (fs.existsSync(${JSON.stringify(millrace.path("broken"))})) throw new Error("no such table");
        while (fs.existsSync(${JSON.stringify(millrace.path("slow"))})) await new Promise((wake) => setTimeout(wake, 20));
        return 1;
      }, { pool: "warehouse" });
      task("report", (rows: number) => rows + " rows")(load());
    });`);
  await millrace.startWorker({ queues: ["default"] });
  psql = await millrace.session();
  flag("broken", true);
  await millrace.rows("select millrace.trigger_dag('orders', run_id => 'nightly')");
});

test("health names a problem, and is empty once its remedy has been run", async () => {
  const [problems, raiseLimit] = section("Is anything wrong?");
  await millrace.reaches(nightly, { load: "queued" });
  const found = await problems();
  expect(found).toMatchObject([{ problem: "missing_pool", subject: "warehouse" }]);
  await psql.query(found[0].remedy);
  expect(await millrace.ended(nightly)).toBe("failed");
  await psql.query("set millrace.health_log_size = '1 bytes'");
  expect(await problems()).toMatchObject([{ problem: "large_logs" }]);
  await raiseLimit();
  expect(await problems()).toEqual([]);
});

test("a failure is found, with its log", async () => {
  expect(await section("What failed")[0]()).toMatchObject([
    { dag_id: "orders", run_id: "nightly", task_id: "load", error: expect.stringContaining("no such table") },
  ]);
  expect(await section("Read its log")[0]()).toContainEqual(expect.objectContaining({ line: "loading" }));
});

test("it is rerun, alone or with all that failed, and listeners hear of each state", async () => {
  const listener = await millrace.session();
  const heard: string[] = [];
  listener.on("notification", ({ payload }) => heard.push(payload!));
  await listener.query("listen millrace_runs");
  for (const rerun of section("Rerun it")) {
    await failNightly();
    expect(await rerun()).toContainEqual(expect.objectContaining({ task_id: "load", state: "failed" }));
    expect(await millrace.ended(nightly)).toBe("success");
  }
  const number = await millrace.value("select run_number from millrace.dag_runs");
  // Queued, running and ended, for each of two failures and two reruns.
  await eventually(() => expect(heard).toEqual(Array(12).fill(number)));

  await listener.query("update millrace_engine.runs set unfinished = 0, state = state");
  await listener.query(
    "select millrace.delete_run('orders', millrace.trigger_dag('orders', run_id => 'brief'))",
  );
  await eventually(() => expect(heard.slice(12)).toEqual([String(Number(number) + 1)]));
});

test("the slowest task comes first", async () => {
  await millrace.rows(`
    update millrace_engine.task_instances set start_date = end_date - interval '1 hour'
    where task_key = (select task_key from millrace_engine.task_names where task_id = 'report')`);
  expect(await section("Find the slowest")[0]()).toMatchObject([
    { task_id: "report", longest: { hours: 1 } },
    { task_id: "load" },
  ]);
});

test("a task done by hand passes its result on", async () => {
  await failNightly();
  for (const step of section("Get past a task")) await step();
  expect(await millrace.ended(nightly)).toBe("success");
  expect(await millrace.results(nightly)).toEqual({ load: 120, report: "120 rows" });

  const remove = "select millrace.delete_xcom('orders', 'nightly', 'load', 'return_value')";
  await millrace.rows(remove);
  expect(await millrace.results(nightly)).toEqual({ report: "120 rows" });
  await expect(millrace.rows(remove)).rejects.toThrow("has no XCom 'return_value'");
  await expect(
    millrace.rows("select millrace.set_xcom('orders', 'nightly', 'load', 'a', '1', 3)"),
  ).rejects.toThrow("no item 3");
});

test("a stuck pool is freed, and then the DAG is stopped", async () => {
  const [fullness, holders, enlarge, failOldest] = section("Free a stuck pool");
  const first = await startSlowRun();
  const second = await millrace.trigger("orders");
  await millrace.reaches(second, { load: "queued" });
  expect(await fullness()).toEqual([{ slots: 1, running_slots: 1, queued_slots: 1 }]);
  expect(await holders()).toMatchObject([{ run_id: first.runId }]);
  await enlarge();
  await millrace.reaches(second, { load: "running" });
  await failOldest();
  expect(await millrace.ended(first)).toBe("failed");
  expect(await holders()).toMatchObject([{ run_id: second.runId }]);

  const [pause, cancel, unpause] = section("Stop a DAG");
  const isPaused = () => millrace.value("select is_paused from millrace.dags");
  await pause();
  expect(await isPaused()).toBe(true);
  await cancel();
  expect(await millrace.ended(second)).toBe("failed");
  await unpause();
  expect(await isPaused()).toBe(false);
});

test("the audit log says who did that", async () => {
  const entries = await section("Who changed this?")[0]();
  expect(entries.slice(0, 3)).toMatchObject(
    ["unpause_dag", "cancel_run", "pause_dag"].map((action) => ({ action, who: "test_owner", door: "sql" })),
  );
});

test("an open transaction that cleared a task holds up no other run, and is found and ended", async () => {
  const [find, end] = section("Who holds an old transaction?");
  const holder = await millrace.session();
  await holder.query("begin; select millrace.clear_tasks('orders', 'nightly')");
  const [{ pid }] = (await holder.query("select pg_backend_pid() as pid")).rows;
  flag("slow", false);
  expect((await millrace.run("orders")).state).toBe("success");

  await psql.query("do $$ begin for n in 1..500 loop perform pg_current_xact_id(); commit; end loop; end $$");
  await psql.query("set millrace.health_transaction_count = 500");
  await eventually(async () => expect(await find()).toMatchObject([{ subject: `pid ${pid}` }]));
  await end();
  await eventually(async () => expect(await find()).toEqual([]));
  expect(await millrace.state(nightly)).toBe("success");
});

test("a drained worker finishes its task and takes no other, and an uncommitted request locks nothing of it", async () => {
  const [drain, progress] = section("Drain a worker");
  const run = await startSlowRun();
  await psql.query("begin");
  await drain();
  await millrace.rows("select from millrace_engine.processes where role = 'worker' for update");
  const heartbeat = () =>
    millrace.value("select last_heartbeat::text from millrace.workers where role = 'worker'");
  const before = await heartbeat();
  await psql.query("commit");
  await eventually(async () => expect(await heartbeat()).not.toBe(before));
  expect(await progress()).toMatchObject([{ state: "alive", running_tasks: 1 }]);

  flag("slow", false);
  await eventually(async () => expect(await progress()).toMatchObject([{ state: "stopped" }]));
  expect(await millrace.states(run)).toEqual({ load: "success", report: "queued" });
  expect(await millrace.rows("select role, is_fresh from millrace_engine.heartbeats()")).toEqual([
    { role: "worker", is_fresh: false },
    { role: "scheduler", is_fresh: true },
  ]);
});

test("old runs are counted and cleaned, over several batches", async () => {
  const [sizes, count, clean] = section("Clean old history");
  await millrace.rows(`
    update millrace_engine.runs set logical_date = '2020-01-01', end_date = '2020-01-02' where run_id = 'nightly';
    insert into millrace_engine.runs (dag_key, version_key, run_type, state, logical_date, queued_at, end_date, dag_id, run_id, conf)
    select dag_key, version_key, run_type, state, logical_date, queued_at, end_date, dag_id, 'old' || n, conf
    from millrace_engine.runs, generate_series(1, 10000) n where run_id = 'nightly'`);
  expect(await sizes()).toContainEqual({ holds: "runs", size: expect.stringMatching(/^\d+ [kM]B$/) });
  expect(await count()).toContainEqual({ kind: "runs", total: "10001" });
  await clean();
  expect(await millrace.column("select run_type from millrace.dag_runs")).toHaveLength(4);
  expect(
    await millrace.column("select 1 from millrace.audit_log where action = 'clean_history'"),
  ).toHaveLength(2);
});

test("every statement of the runbook has been run", () => {
  expect([...notYetRun]).toEqual([]);
});
