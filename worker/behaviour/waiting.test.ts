import { beforeAll, expect, test } from "vitest";
import { eventually, useInstallation } from "../test-support/installation.ts";
import { operate, release, steps } from "./test-support/steps.ts";

const millrace = useInstallation({ scheduler: false, worker: false });
let processes;
const start = async () =>
  (processes = await Promise.all([millrace.startScheduler(), millrace.startWorker()]));

beforeAll(async () => {
  await millrace.define(`${steps(millrace)}
    dag("crowded", {}, () => {
      const file = ${JSON.stringify(millrace.path("made"))};
      sensor("look", () => fs.existsSync(file), { interval: { milliseconds: 100 }, priorityWeight: 9 }).map(Array(10).fill(0));
      task("make", () => fs.writeFileSync(file, ""))();
    });
    dag("never", {}, () => sensor("look", () => false, { interval: { days: 1 }, timeout: { hours: 1 }, retries: 2 })());
    dag("watched", {}, () => chain(step("a"), step("b")));
    dag("watcher", {}, () => {
      const watch = (id, options) => externalTaskSensor(id, { externalDagId: "watched", ...options });
      watch("task", { externalTaskId: "a" });
      watch("run");
      watch("wary", { externalTaskId: "b", failedStates: ["upstream_failed"] });
    });
    dag("eager", {}, () => externalTaskSensor("start", { externalDagId: "watched", externalTaskId: "b", allowedStates: ["running"] }));`);
  await start();
});

/** Waits until every new watch has had its first look. */
const noJobsDue = () =>
  eventually(async () =>
    expect(await millrace.rows("select from millrace_jobs.jobs where run_at < now() + '1 minute'")).toEqual(
      [],
    ),
  );

test("ten sensors on four slots leave room for the task that they wait for", async () => {
  expect((await millrace.run("crowded")).state).toBe("success");
});

test("a watcher of another DAG is woken by its changes, and nothing polls in between", async () => {
  const watcher = await millrace.trigger("watcher", {}, "2024-01-01Z");
  await millrace.reaches(watcher, { task: "deferred", run: "deferred", wary: "deferred" });
  await noJobsDue();
  const watched = await millrace.run("watched", { a: "fail", b: "hang" }, "2024-01-01Z");
  await millrace.reaches(watcher, { task: "deferred", run: "deferred", wary: "failed" });
  await operate(millrace, watched, "mark_task", "'a', 'success'");
  await millrace.reaches(watcher, { task: "success", run: "deferred" });
  await noJobsDue();
  release(millrace, watched, "b");
  await millrace.reaches(watcher, { run: "success" });
});

test("a watch that begins during its target's uncommitted change sees it", async () => {
  const watched = await millrace.run("watched", { a: "fail" }, "2024-01-02Z");
  const session = await millrace.session();
  await session.query("begin");
  await session.query("select millrace.mark_run('watched', $1, 'success')", [watched.runId]);
  const watcher = await millrace.trigger("watcher", {}, "2024-01-02Z");
  await millrace.reaches(watcher, { task: "deferred", run: "deferred", wary: "failed" });
  await session.query("commit");
  await millrace.reaches(watcher, { task: "success", run: "success" });
});

test("a watch for a task to be running sees it start", async () => {
  const watched = await millrace.trigger("watched", { a: "hang", b: "hang" }, "2024-01-03Z");
  const watcher = await millrace.trigger("eager", {}, "2024-01-03Z");
  await millrace.reaches(watcher, { start: "deferred" });
  await millrace.rows("select millrace.pause_dag('watched')");
  release(millrace, watched, "a");
  await millrace.reaches(watched, { b: "queued" });
  const announcements =
    "select from millrace_jobs.jobs where task_identifier = 'wake_watchers' and run_at <= now()";
  await eventually(async () => expect(await millrace.rows(announcements)).toEqual([]));
  await millrace.rows("select millrace.unpause_dag('watched')");
  expect(await millrace.ended(watcher)).toBe("success");
  release(millrace, watched, "b");
});

test("a sensor's deadline outlasts every process", async () => {
  const run = await millrace.trigger("never");
  await millrace.reaches(run, { look: "deferred" });
  await Promise.all(processes.map((one) => one.stop(0)));
  await millrace.advanceClock("1 hour");
  await start();
  expect(await millrace.ended(run)).toBe("failed");
  expect(await millrace.byTask(run, "try_number")).toEqual({ look: 1 });
});
