import { beforeAll, expect, test } from "vitest";
import { eventually, type Run, useInstallation } from "../test-support/installation.ts";
import { operate, release, steps, triesOf, why } from "./test-support/steps.ts";

const millrace = useInstallation();
const { rows, value } = millrace;

beforeAll(async () => {
  await millrace.define(`${steps(millrace)}
    for (const id of ["fork", "standing", "standing_skip", "racing"]) dag(id, {}, () => {
      const first = step("first");
      chain(first, step("left", { retries: 1, retryDelay: { seconds: 0 } }), step("after"));
      chain(first, empty("gate"), step("right"));
    });
    dag("crowded", {}, () => { task("t", () => 1, { pool: "crowded" }).map([1, 2, 3]); });
    dag("nightly", { schedule: "@yearly" }, () => { step("a").before(step("b")); });`);
  await rows("select millrace.set_pool('crowded', 0)");
});

/** As one transaction, so that nothing starts in between. */
async function triggerWith(dagId: string, call: string, conf = {}): Promise<Run> {
  const statement = `select run, millrace.${call.replace("(", "($1, run, ")} from millrace.trigger_dag($1, $2) run`;
  return { dagId, runId: await value(statement, [dagId, conf]) };
}

const refusal = (promise: Promise<unknown>) =>
  promise.then(
    () => "accepted",
    (error) => `${error.code} ${error.message}`,
  );

test("a held task waits, with who and why, while other branches go on", async () => {
  const run = await triggerWith("fork", "hold_task('left', 'the file is late')");
  await millrace.reaches(run, { right: "success", left: null, after: null });
  expect(await why(millrace, run, "left")).toEqual([
    expect.stringMatching(/^held: It is held by the database's owner since .* UTC \(the file is late\)$/),
  ]);
  expect(await why(millrace, run, "after")).toEqual(["upstream: It waits for the upstream task 'left'"]);
  expect(await rows("select task_id, action from millrace.holds where run_id = $1", [run.runId])).toEqual([
    { task_id: "left", action: "hold" },
  ]);

  await operate(millrace, run, "release_task", "'left'");
  expect(await millrace.ended(run)).toBe("success");
  expect(
    await millrace.column("select action from millrace.audit_log where run_id = $1 order by logged_at", [
      run.runId,
    ]),
  ).toEqual(["trigger_dag", "hold_task", "release_task"]);
});

test("a task that needs no worker can be held too", async () => {
  const run = await triggerWith("fork", "hold_task('gate')");
  await millrace.reaches(run, { after: "success", gate: null, right: null });
  await operate(millrace, run, "release_task", "'gate'");
  expect(await millrace.ended(run)).toBe("success");
});

test("holding takes queued items out of the line", async () => {
  const run = await millrace.trigger("crowded");
  await millrace.reaches(run, { "t[2]": "queued" });
  await operate(millrace, run, "hold_task", "'t'");
  await rows("select millrace.set_pool('crowded', 5)");
  await millrace.reaches(run, { "t[0]": null, "t[1]": null, "t[2]": null });
  await operate(millrace, run, "release_task", "'t'");
  expect(await millrace.ended(run)).toBe("success");
  expect(await triesOf(millrace, run)).toEqual({
    "t[0]": ["success"],
    "t[1]": ["success"],
    "t[2]": ["success"],
  });
});

test("held items whose run is locked stand in no other task's way", async () => {
  await millrace.define(`
    dag("locked", {}, () => { task("t", () => 1, { pool: "behind", priorityWeight: 9 }).map([1, 2, 3]); });
    dag("behind", {}, () => { task("t", () => 1, { pool: "behind" })(); });`);
  const run = await millrace.trigger("locked");
  await millrace.reaches(run, { "t[2]": "queued" });
  const session = await millrace.session();
  await session.query("begin; select from millrace_engine.runs where dag_id = 'locked' for no key update");
  await rows("select millrace.hold_task('locked', null, 't'), millrace.set_pool('behind', 1)");
  expect((await millrace.run("behind")).state).toBe("success");
  await session.query("select millrace.release_task('locked', null, 't'); commit");
  expect(await millrace.ended(run)).toBe("success");
});

test("a hold on every run lets a try finish and stops its retry", async () => {
  await millrace.define(`${steps(millrace)}
    dag("late_failure", {}, () => {
      task("t", async () => { await act(); if (context().tryNumber === 1) throw new Error("it broke"); }, { retries: 1, retryDelay: { seconds: 0 } })();
    });`);
  const run = await millrace.trigger("late_failure", { t: "hang" });
  await millrace.reaches(run, { t: "running" });
  await rows("select millrace.hold_task('late_failure', null, 't')");
  release(millrace, run, "t");
  await millrace.reaches(run, { t: null });
  expect(await triesOf(millrace, run)).toEqual({ t: ["failed"] });
  await rows("select millrace.release_task('late_failure', null, 't')");
  expect(await millrace.ended(run)).toBe("success");
  expect(await triesOf(millrace, run)).toEqual({ t: ["failed", "success"] });
});

test("a hold on every run stays while single runs are let by", async () => {
  await rows("select millrace.hold_task('standing', null, 'left')");
  const runs = [await millrace.trigger("standing"), await millrace.trigger("standing")];
  for (const run of runs) await millrace.reaches(run, { right: "success", left: null });
  await operate(millrace, runs[0], "release_task", "'left'");
  expect(await millrace.ended(runs[0])).toBe("success");
  expect(await why(millrace, runs[1], "left")).toEqual([expect.stringContaining("held in every run")]);

  await rows("select millrace.release_task('standing', null, 'left')");
  expect(await millrace.ended(runs[1])).toBe("success");
  expect(await value("select count(*)::int from millrace_engine.holds where run_id is null")).toBe(0);
});

test("an uncommitted hold or release stops no other run, and counts from its commit", async () => {
  const session = await millrace.session();
  await session.query("begin; select millrace.hold_task('racing', null, 'left')");
  expect((await millrace.run("racing")).state).toBe("success");
  await session.query("commit; begin; select millrace.release_task('racing', null, 'left')");
  const run = await millrace.trigger("racing");
  await millrace.reaches(run, { right: "success", left: null });
  await session.query("commit");
  expect(await millrace.ended(run)).toBe("success");
});

test("a task that is skipped in advance ends without running, and a clear then runs it", async () => {
  const run = await triggerWith("fork", "skip_task('left')");
  expect(await millrace.ended(run)).toBe("success");
  expect(await millrace.states(run)).toMatchObject({ left: "skipped", after: "skipped", right: "success" });
  expect(await refusal(operate(millrace, run, "release_task", "'left'"))).toMatch(/has ended already/);
  await operate(millrace, run, "clear_tasks", "'{left}'");
  await millrace.reaches(run, { left: "success", after: "success" });
});

test("a skip that counts as a success lets the tasks after it run", async () => {
  await rows("select millrace.skip_task('standing_skip', null, 'left', outcome => 'success')");
  const run = await millrace.run("standing_skip", { left: "fail" });
  expect(await millrace.states(run)).toMatchObject({ left: "success", after: "success" });
  expect(await triesOf(millrace, run)).not.toHaveProperty("left");
});

test("a hold on a planned run applies once that run is made", async () => {
  const runId = await eventually(async () => {
    const id = await value(
      "select run_id from millrace.upcoming_runs where dag_id = 'nightly' order by run_at",
    );
    return (expect(id).toBeDefined(), id);
  });
  const run = { dagId: "nightly", runId };
  await operate(millrace, run, "hold_task", "'b'");
  expect(await why(millrace, run, "b")).toEqual([
    expect.stringMatching(/^planned: Its run is planned for \d{4}-01-01 00:00:00 UTC$/),
    expect.stringMatching(/^held/),
  ]);
  await operate(millrace, run, "move_run", "clock_timestamp() + interval '200 ms'");
  await millrace.reaches(run, { a: "success", b: null });
  await operate(millrace, run, "release_task", "'b'");
  expect(await millrace.ended(run)).toBe("success");
});

test("health names a hold whose run the plan has dropped", async () => {
  const define = (schedule: string) =>
    millrace.define(`dag("replanned", { schedule: "${schedule}" }, () => { empty("t"); });`, "replanned.ts");
  await define("0 0 1 1 *");
  const hold = `select millrace.hold_task(dag_id, run_id, 't')
    from (select * from millrace.upcoming_runs where dag_id = 'replanned' order by run_at desc limit 1) last`;
  await eventually(async () => expect(await rows(hold)).toHaveLength(1));
  const problems = () => millrace.column("select problem from millrace.health where dag_id = 'replanned'");
  expect(await problems()).toEqual([]);
  await define("0 0 2 1 *");
  await eventually(async () => expect(await problems()).toEqual(["idle_hold"]));
});

test("what can't be done is refused by its cause, and changes nothing", async () => {
  const run = await triggerWith("fork", "hold_task('after')", { left: "hang" });
  await millrace.reaches(run, { left: "running", right: "success" });
  const before = await rows("select * from millrace_engine.holds order by hold_key");
  const absent = { dagId: "fork", runId: "absent" };
  for (const [target, name, args, expected] of [
    [run, "release_task", "'left'", /^55000 The task 'left' is not held in the run/],
    [run, "hold_task", "'after'", /^23505 The task 'after' is already held by/],
    [run, "hold_task", "'left'", /^55000 The task 'left' has started already/],
    [run, "skip_task", "'right'", /^55000 The task 'right' has ended already/],
    [run, "skip_task", "'after', outcome => 'failed'", /^22023 .* can't end as 'failed'/],
    [run, "hold_task", "'nothing'", /^P0002 DAG 'fork' has no task 'nothing'/],
    [run, "why_waiting", "'after', 3", /^P0002 This run has no item 3/],
    [absent, "hold_task", "'left'", /^P0002 DAG 'fork' has no run 'absent', and plans none/],
    [absent, "release_task", "'left'", /^P0002 DAG 'fork' has no run 'absent'/],
    [absent, "why_waiting", "'left'", /^P0002 DAG 'fork' has no run 'absent'/],
  ] as const) {
    expect(await refusal(operate(millrace, target, name, args))).toMatch(expected);
  }
  expect(await rows("select * from millrace_engine.holds order by hold_key")).toEqual(before);
  await operate(millrace, run, "cancel_run");
  expect(await value("select count(*)::int from millrace.holds where run_id = $1", [run.runId])).toBe(0);
});
