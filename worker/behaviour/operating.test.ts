import { beforeAll, describe, expect, test } from "vitest";
import { eventually, useInstallation } from "../test-support/installation.ts";
import { operate, release, steps, triesOf } from "./test-support/steps.ts";

const millrace = useInstallation({ worker: false });
const call = (run, name, args?) => operate(millrace, run, name, args);
const touched = async (run, name, args?) => (await call(run, name, args)).map((row) => row.task_id).sort();
const line = (id) => `dag("${id}", {}, () => { chain(step("a"), step("b"), step("c")); step("apart"); });`;

beforeAll(async () => {
  await millrace.define(`${steps(millrace)} ${["line", "range", "doomed", "paused"].map(line).join("\n")}
    function guarded() {
      const up = step("up");
      chain(up, step("work"), step("more"), step("down").asTeardown({ setups: up }));
    }
    dag("guarded", {}, guarded);
    dag("limited", { runTimeout: { hours: 1 } }, guarded);
    dag("strict", {}, () => chain(step("work"), step("down").asTeardown({ onFailureFailDagrun: true })));
    dag("forked", {}, () => branch("pick", () => "left")().before(step("left"), step("right")));
    dag("second_try", {}, () => chain(step("a"), step("b", { retries: 1, retryDelay: { hours: 5 } })));
    dag("slow_to_die", {}, () => {
      const isAlive = task("down", async () => {
        const pid = await context().xcomPull("work", "pid");
        try { return process.kill(pid, 0); } catch (error) { return error.code; }
      });
      chain(task("work", async () => { await context().xcomPush("pid", process.pid); await act(); })(), isAlive().asTeardown());
    });
    dag("idle", { maxActiveRuns: 1 }, () => empty("a"));
    dag("patient", {}, () => step("a", { retries: 1, retryDelay: { days: 1 } }));`);
  await millrace.startWorker({ slots: 6 });
});

/** Waits until the task's first try is running, and returns a wait for the end of its process. */
async function hanging(run, taskId) {
  const pid = await eventually(async () =>
    Number((await millrace.log(run, taskId)).join().match(/in (\d+)/)![1]),
  );
  return () => eventually(() => expect(() => process.kill(pid, 0)).toThrow("ESRCH"));
}

describe.concurrent("clearing", () => {
  test("a failed task frees what it had blocked, and its earlier try and log stay", async () => {
    const run = await millrace.run("line", { a: ["fail", "succeed"] });
    expect(await millrace.states(run)).toMatchObject({
      a: "failed",
      b: "upstream_failed",
      c: "upstream_failed",
    });
    expect(await touched(run, "clear_tasks", "'{a}', downstream => false")).toEqual(["a"]);
    expect(await millrace.ended(run)).toBe("success");
    const once = ["success"];
    expect(await triesOf(millrace, run)).toEqual({ a: ["failed", "success"], b: once, c: once, apart: once });
    expect((await millrace.log(run, "a", 1)).join()).toContain("it broke");
    expect((await millrace.log(run, "a", 2)).join()).toContain("try 2");
  });

  test.for([
    ["", ["a", "apart", "b", "c"]],
    ["'{b}'", ["b", "c"]],
    ["'{b}', false", ["b"]],
    ["'{b}', false, upstream => true", ["a", "b"]],
    ["only_failed => true", ["c"]],
    ["only_running => true", []],
  ])("with (%s) runs %j again, as its dry run says", async ([args, cleared]) => {
    const run = await millrace.run("line", { c: "fail" });
    expect(await touched(run, "clear_tasks", `${args}${args && ", "}dry_run => true`)).toEqual(cleared);
    expect(await millrace.state(run)).toBe("failed");
    expect(await touched(run, "clear_tasks", args)).toEqual(cleared);
    await millrace.ended(run);
    const again = await millrace.byTask(run, "state", "task_tries", "try_number > 1");
    expect(Object.keys(again).sort()).toEqual(cleared);
  });

  test("a running task kills it, and then starts it again", async () => {
    const run = await millrace.trigger("line", { b: ["hang", "succeed"] });
    const killed = await hanging(run, "b");
    expect(await touched(run, "clear_tasks", "'{b}', only_running => true")).toEqual(["b"]);
    await killed();
    expect(await millrace.ended(run)).toBe("success");
    expect((await triesOf(millrace, run)).b).toEqual(["failed", "success"]);
    expect(await millrace.byTask(run, "error", "task_tries", "error is not null")).toEqual({
      b: "It was cleared while it ran",
    });
  });

  test("a task that waits to retry starts it at once, with its retries back", async () => {
    const run = await millrace.trigger("patient", { a: "fail" });
    await millrace.reaches(run, { a: "up_for_retry" });
    await call(run, "clear_tasks");
    await millrace.reaches(run, { a: "up_for_retry" });
    expect(await millrace.byTask(run, "array[try_number, max_tries]")).toEqual({ a: [2, 3] });
    await call(run, "cancel_run");
    expect(await millrace.states(run)).toEqual({ a: "failed" });
  });

  test("a task that a branch passed over skips it again", async () => {
    const run = await millrace.run("forked");
    await call(run, "clear_tasks", "'{right}'");
    await millrace.ended(run);
    expect(await millrace.states(run)).toEqual({ pick: "success", left: "success", right: "skipped" });
  });

  test("a range of dates takes in both of its bounds", async () => {
    const runs = await Promise.all([1, 2, 3, 4].map((day) => millrace.run("range", {}, `2024-01-0${day}Z`)));
    await millrace.rows("select millrace.clear_range('range', '2024-01-02', '2024-01-03', '{c}')");
    await Promise.all(runs.map((run) => millrace.ended(run)));
    expect(await Promise.all(runs.map(async (run) => (await millrace.results(run)).c))).toEqual([1, 2, 2, 1]);
  });

  test("a task runs its setup and teardown again", async () => {
    const run = await millrace.run("guarded");
    await call(run, "clear_tasks", "'{more}', downstream => false");
    await millrace.ended(run);
    expect(await millrace.results(run)).toEqual({ up: 2, work: 1, more: 2, down: 2 });
  });

  test("uses the run's own version, or on request the latest", async () => {
    const deploy = (body) => millrace.define(`dag("edited", {}, () => { ${body} });`, "edited.ts");
    await deploy(`chain(task("a", () => "old")(), task("gone", () => 0)())`);
    const run = await millrace.run("edited");
    await deploy(`task("added", (item) => item).map(task("a", () => ["new"])())`);
    await call(run, "clear_tasks");
    await millrace.ended(run);
    expect(await millrace.results(run)).toEqual({ a: "old", gone: 0 });

    await call(run, "clear_tasks", "'{a}', use_latest_version => true");
    expect(await millrace.ended(run)).toBe("success");
    expect(await millrace.results(run)).toEqual({ a: ["new"], "added[0]": "new" });
    expect((await triesOf(millrace, run)).gone).toEqual(["success", "success"]);
  });

  test("onto the latest version stops the items of a list that will be made again", async () => {
    const deploy = (list) =>
      millrace.define(
        `${steps(millrace)} dag("remapped", {}, () => {
          step("apart");
          task("last", act, { maxActiveTisPerDagrun: 1 }).map(task("first", (n) => n).map(${list}));
        });`,
        "remapped.ts",
      );
    await deploy("[1, 2, 3]");
    const run = await millrace.trigger("remapped", { "last[0]": ["hang", "succeed"] });
    const killed = await hanging(run, "last");
    await deploy("[1]");
    await call(run, "clear_tasks", "'{apart}', use_latest_version => true");
    await killed();
    expect(await millrace.ended(run)).toBe("success");
    expect(await triesOf(millrace, run)).toMatchObject({ "last[0]": ["failed", "success"] });
    expect(Object.keys(await millrace.states(run)).sort()).toEqual(["apart", "first[0]", "last[0]"]);
  });
});

describe.concurrent("marking", () => {
  test.for([
    ["success", "success", "success"],
    ["failed", "upstream_failed", "failed"],
    ["skipped", "skipped", "success"],
  ])("a running task as %s kills it, and what follows is %s", async ([mark, follows, outcome]) => {
    const run = await millrace.trigger("line", { a: "hang" });
    const killed = await hanging(run, "a");
    await call(run, "mark_task", `'a', '${mark}'`);
    await killed();
    expect(await millrace.ended(run)).toBe(outcome);
    expect(await millrace.states(run)).toEqual({ a: mark, b: follows, c: follows, apart: "success" });
  });

  test("a failed task as success has the run go on, and keeps the failed try", async () => {
    const run = await millrace.run("line", { a: "fail" });
    await call(run, "mark_task", "'a', 'success'");
    expect(await millrace.ended(run)).toBe("success");
    expect(await triesOf(millrace, run)).toMatchObject({ a: ["failed"], c: ["success"] });
  });

  test("reaches upstream and downstream, and decides an ended run's state again", async () => {
    const run = await millrace.run("line");
    expect(await touched(run, "mark_task", "'b', 'failed', upstream => true, dry_run => true")).toEqual([
      "a",
      "b",
    ]);
    await call(run, "mark_task", "'b', 'failed', downstream => true");
    expect(await millrace.states(run)).toMatchObject({ a: "success", b: "failed", c: "failed" });
    expect(await millrace.state(run)).toBe("failed");

    await call(run, "mark_run", "'success'");
    expect(Object.values(await millrace.states(run))).toEqual(Array(4).fill("success"));
    expect(await millrace.state(run)).toBe("success");
    await call(run, "mark_run", "'failed'");
    expect(await millrace.state(run)).toBe("failed");
  });
});

describe.concurrent("a teardown", () => {
  test.for([
    ["guarded", { work: "fail" }, { more: "upstream_failed", down: "success" }, "failed"],
    ["guarded", { up: "fail" }, { more: "upstream_failed", down: "upstream_failed" }, "failed"],
    ["guarded", { up: "skip" }, { more: "skipped", down: "skipped" }, "success"],
    ["guarded", { down: "fail" }, { more: "success", down: "failed" }, "success"],
    ["strict", { down: "fail" }, { down: "failed" }, "failed"],
  ])("in %s with %j gives %j and %s", async ([dagId, conf, states, outcome]) => {
    const run = await millrace.run(dagId, conf);
    expect([await millrace.states(run), run.state]).toMatchObject([states, outcome]);
  });

  test("runs after a cancel, and clearing the killed task finishes the work", async () => {
    const run = await millrace.trigger("guarded", { work: ["hang", "succeed"], down: "hang" });
    const killed = await hanging(run, "work");
    await call(run, "cancel_run");
    await killed();
    await millrace.reaches(run, { work: "failed", more: "skipped", down: "running" });
    expect(await millrace.state(run)).toBe("running");
    release(millrace, run, "down");
    expect(await millrace.ended(run)).toBe("failed");

    await call(run, "clear_tasks", "only_failed => true");
    expect(await millrace.ended(run)).toBe("success");
    expect(await millrace.results(run)).toEqual({ up: 2, work: 2, more: 1, down: 2 });
  });

  test.for([
    ["cancel_run", ""],
    ["mark_task", "'work', 'failed'"],
  ])("starts only when the process that %s killed has gone", async ([name, args]) => {
    const run = await millrace.trigger("slow_to_die", { work: "hang" });
    await hanging(run, "work");
    await call(run, name, args);
    await millrace.ended(run);
    expect(await millrace.results(run)).toEqual({ down: "ESRCH" });
  });

  test("runs after the runTimeout, which a clear starts afresh", async () => {
    const run = await millrace.trigger("limited", { work: ["hang", "succeed"] });
    const killed = await hanging(run, "work");
    await millrace.advanceClock("1 hour");
    await killed();
    expect(await millrace.ended(run)).toBe("failed");
    expect(await millrace.states(run)).toEqual({
      up: "success",
      work: "failed",
      more: "skipped",
      down: "success",
    });
    expect(await millrace.errors(run)).toEqual({ work: "The run passed its runTimeout of 3600 s" });
    await call(run, "clear_tasks");
    expect(await millrace.ended(run)).toBe("success");
  });
});

test("a run that is cleared while it tears down after its runTimeout can time out again", async () => {
  const run = await millrace.trigger("limited", { work: "hang", down: ["hang", "succeed"] });
  await millrace.reaches(run, { work: "running" });
  await millrace.advanceClock("1 hour");
  await millrace.reaches(run, { work: "failed", down: "running" });
  await call(run, "clear_tasks");
  await millrace.reaches(run, { work: "running" });
  await millrace.advanceClock("1 hour");
  expect(await millrace.ended(run)).toBe("failed");
});

test("a retry keeps its time through clears and marks of the task before it", async () => {
  const run = await millrace.trigger("second_try", { b: ["fail", "succeed"] });
  await millrace.reaches(run, { b: "up_for_retry" });
  await millrace.advanceClock("3 hours");
  await call(run, "mark_task", "'a', 'failed'");
  expect(await millrace.states(run)).toEqual({ a: "failed", b: "upstream_failed" });
  for (const [name, args] of [
    ["clear_tasks", "'{a}', downstream => false"],
    ["mark_task", "'a', 'success'"],
  ]) {
    await call(run, name, args);
    await millrace.reaches(run, { a: "success", b: "up_for_retry" });
  }
  await millrace.advanceClock("2 hours");
  expect(await millrace.ended(run)).toBe("success");
  expect((await triesOf(millrace, run)).b).toEqual(["failed", "success"]);
});

test("ending runs that give a worker nothing counts as getting on, and meeting a locked DAG does not", async () => {
  await eventually(async () =>
    expect(await millrace.rows("select from millrace_engine.dag_requests")).toEqual([]),
  );
  const [mine, other] = [await millrace.session(), await millrace.session()];
  const tend = async () => (await mine.query("select tend_dags(), has_dag_requests()")).rows[0];
  for (const session of [mine, other]) await session.query("begin; set local search_path = millrace_engine");
  await other.query("select pg_advisory_xact_lock(lock_id('dag'), dag_key_of('idle'))");
  await mine.query("select millrace.trigger_dag('idle') from generate_series(1, 40)");
  expect(await tend()).toEqual({ tend_dags: false, has_dag_requests: true });
  await other.query("rollback");
  expect(await tend()).toEqual({ tend_dags: true, has_dag_requests: true });
  await mine.query("rollback");
});

test("cancelling a run that has not started ends it at once", async () => {
  await millrace.rows("select millrace.pause_dag('paused')");
  const run = await millrace.trigger("paused");
  await call(run, "cancel_run");
  expect(await millrace.state(run)).toBe("failed");
  expect(Object.values(await millrace.states(run))).toEqual(Array(4).fill("skipped"));
});

test("notes outlast a clear, and an empty one removes them", async () => {
  const run = await millrace.run("line");
  const notes = () => millrace.byTask(run, "note", "task_instances", "note is not null");
  await call(run, "set_note", "'About the run'");
  await call(run, "set_note", "'About b', 'b'");
  await expect(call(run, "set_note", "'About nothing', map_index => 0")).rejects.toThrow("needs a task");
  await call(run, "clear_tasks");
  expect(await notes()).toEqual({ b: "About b" });
  await call(run, "set_note", "'', 'b'");
  expect(await notes()).toEqual({});
  expect(await millrace.column("select note from millrace.dag_runs where note <> ''")).toEqual([
    "About the run",
  ]);
});

test("deleting is refused while a run is running, and then leaves nothing of it in any table", async () => {
  const [run, other] = [await millrace.trigger("doomed", { c: "hang" }), await millrace.run("doomed")];
  await millrace.reaches(run, { c: "running" });
  await expect(call(run, "delete_run")).rejects.toThrow("is still running");
  await expect(millrace.rows("select millrace.delete_dag('doomed')")).rejects.toThrow("is still running");
  release(millrace, run, "c");
  await millrace.ended(run);
  await call(run, "set_note", "'Soon gone'");
  await call(run, "clear_tasks");
  await millrace.ended(run);

  await call(run, "delete_run");
  expect([await millrace.state(run), await millrace.state(other)]).toEqual([undefined, "success"]);
  await millrace.rows("select millrace.delete_dag('doomed')");
  expect(await millrace.state(other)).toBeUndefined();
  const tables = await millrace.column(`
    select table_name from information_schema.columns where table_schema = 'millrace_engine' and column_name = 'run_key'`);
  expect(tables).toContain("past_tries");
  for (const table of tables) {
    const orphans = `select run_key from millrace_engine.${table} except select run_key from millrace_engine.runs`;
    expect(await millrace.column(orphans), table).toEqual([]);
  }
});

test("a mistaken operation names its cause and changes nothing", async () => {
  const run = await millrace.run("line");
  for (const [name, args, cause] of [
    ["clear_tasks", "'{a,nope}'", "has no task 'nope'"],
    ["clear_tasks", "'{a}', map_indexes => '{3}'", "has no item 3"],
    ["clear_tasks", "only_failed => true, only_running => true", "exclude each other"],
    ["mark_task", "'a', 'running'", "can't be marked as 'running'"],
    ["mark_run", "'skipped'", "can't be marked as 'skipped'"],
    ["cancel_run", "", "has ended already"],
  ]) {
    await expect(call(run, name, args)).rejects.toThrow(cause);
  }
  await expect(call({ ...run, runId: "nope" }, "clear_tasks")).rejects.toThrow("has no run 'nope'");
  expect(await millrace.results(run)).toEqual({ a: 1, b: 1, c: 1, apart: 1 });
});

test("a running run that moves to the latest version gets that version's runTimeout", async () => {
  const define = (options) =>
    millrace.define(
      `${steps(millrace)} dag("bounded_later", ${options}, () => step("a"));`,
      "bounded-later.ts",
    );
  await define("{}");
  const run = await millrace.trigger("bounded_later", { a: ["hang", "hang"] });
  await millrace.reaches(run, { a: "running" });
  await define("{ runTimeout: { hours: 1 } }");
  await call(run, "clear_tasks", "use_latest_version => true");
  await millrace.advanceClock("1 hour");
  expect(await millrace.ended(run)).toBe("failed");
});
