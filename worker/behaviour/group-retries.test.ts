import { beforeAll, expect, test } from "vitest";
import { eventually, useInstallation } from "../test-support/installation.ts";
import { operate, release, steps, triesOf, why } from "./test-support/steps.ts";

const millrace = useInstallation();

beforeAll(() =>
  millrace.define(`${steps(millrace)}
    const atOnce = (retries) => ({ retries, retryDelay: { seconds: 0 }, prefixGroupId: false });
    dag("job", {}, () => {
      const job = group("job", () => {
        const create = step("create").asSetup();
        const remove = step("remove").asTeardown();
        chain(create, step("submit"), step("check", { onFailure() {}, onRetry() {} }), remove);
        create.before(remove);
      }, atOnce(2));
      chain(step("before"), job, [step("after"), step("alarm", { triggerRule: "one_failed" })]);
    });
    dag("late_input", {}, () => {
      const input = step("input");
      group("job", () => {
        const create = step("create").asSetup();
        const remove = step("remove").asTeardown();
        chain(create, [step("a"), step("b").after(input)], remove);
        create.before(remove);
      }, atOnce(1));
    });
    dag("detour", {}, () => {
      const outside = step("outside");
      group("job", () => {
        const create = step("create").asSetup();
        const remove = step("remove").asTeardown();
        chain(create, step("a"), outside, remove);
        create.before(remove);
      }, atOnce(1));
    });
    dag("watcher", {}, () => {
      externalTaskSensor("watch", { externalDagId: "siblings", externalTaskId: "a", failedStates: ["failed"] });
    });
    dag("siblings", {}, () => { group("g", () => { step("a"); step("b"); }, atOnce(1)).before(step("after", { triggerRule: "all_done" })); });
    for (const [id, retryDelay] of Object.entries({ delayed: { hours: 1 }, brief: { milliseconds: 50 } })) dag(id, {}, () => {
      group("g", () => { step("a").before(step("b")); }, { ...atOnce(1), retryDelay });
    });
    dag("nested", {}, () => {
      group("outer", () => { step("a").before(group("inner", () => { step("b"); }, atOnce(1))); }, atOnce(1));
    });
    dag("items", {}, () => {
      group.map("g", [0, 1], (item) => { task("a", act)(item).before(step("b")); }, atOnce(1)).before(step("after"));
    });
    dag("large", {}, () => {
      group.map("each", [...Array(21).keys()], (item) => {
        chain(task("a", act)(item), [..."bcdefghij"].map((id) => empty(id)));
      }, atOnce(1)).before(step("after"));
    });
    dag("listing", {}, () => {
      group("g", () => { task("each", act).map(task("list", act)()); }, atOnce(1));
    });`),
);

const eventsOf = (runId: string) =>
  millrace.column("select event from millrace.callbacks where run_id = $1 order by queued_at", [runId]);

test("a group starts over after its teardown, and the tasks after it see only its last try", async () => {
  const run = await millrace.run("job", { check: ["fail", "fail", "ok"] });
  expect(run.state).toBe("success");
  const thrice = ["success", "success", "success"];
  expect(await triesOf(millrace, run)).toEqual({
    before: ["success"],
    create: thrice,
    submit: thrice,
    check: ["failed", "failed", "success"],
    remove: thrice,
    after: ["success"],
  });
  expect(await eventsOf(run.runId)).toEqual(["retry", "retry"]);
});

test("with no retry left the failure goes on, and a clear gives the retries back", async () => {
  const run = await millrace.run("job", { check: ["fail", "fail", "fail", "fail", "ok"] });
  expect([run.state, await millrace.states(run)]).toMatchObject([
    "failed",
    { check: "failed", remove: "success", after: "upstream_failed", alarm: "success" },
  ]);
  expect(await eventsOf(run.runId)).toEqual(["retry", "retry", "failure"]);
  await operate(millrace, run, "clear_tasks", "'{check}'");
  expect(await millrace.ended(run)).toBe("success");
});

test("a group waits for its running tasks before it starts over", async () => {
  const run = await millrace.trigger("siblings", { a: ["fail", "ok"], b: "hang" });
  await millrace.reaches(run, { a: "failed", b: "running" });
  expect(await why(millrace, run, "after")).toEqual([
    "group_retry: It waits for the group 'g', which has failed and will be tried again",
    "upstream: It waits for the upstream task 'b' (running), under the trigger rule all_done",
  ]);
  release(millrace, run, "b");
  expect(await millrace.ended(run)).toBe("success");
  expect(await triesOf(millrace, run)).toEqual({
    a: ["failed", "success"],
    b: ["success", "success"],
    after: ["success"],
  });
});

test.for([
  ["mark_task", "'a', 'success'", "success"],
  ["cancel_run", "", "failed"],
])("%s on a failing group calls its retry off", async ([name, args, state]) => {
  const run = await millrace.trigger("siblings", { a: "fail", b: "hang" });
  await millrace.reaches(run, { a: "failed", b: "running" });
  await operate(millrace, run, name, args);
  release(millrace, run, "b");
  expect(await millrace.ended(run)).toBe(state);
  expect(await millrace.byTask(run, "try_number")).toMatchObject({ a: 1, b: 1 });
});

test("a group waits out its delay, unless it is cleared", async () => {
  expect((await millrace.run("brief", { b: ["fail", "ok"] })).state).toBe("success");
  const run = await millrace.trigger("delayed", { b: ["fail", "ok"] });
  await eventually(async () =>
    expect(await why(millrace, run, "a")).toEqual([
      expect.stringMatching(/^group_retry: Its group, 'g', has failed and is tried again at/),
    ]),
  );
  await operate(millrace, run, "clear_tasks");
  expect(await millrace.ended(run)).toBe("success");
});

test("an inner group uses up its retries first, and gets them back when the outer one starts over", async () => {
  const run = await millrace.run("nested", { b: "fail" });
  expect([run.state, await millrace.byTask(run, "try_number")]).toEqual(["failed", { a: 2, b: 4 }]);
});

test("a mapped group starts over for the failed item alone", async () => {
  const run = await millrace.run("items", { "b[1]": ["fail", "ok"] });
  expect([run.state, await millrace.byTask(run, "try_number")]).toEqual([
    "success",
    { "a[0]": 1, "b[0]": 1, "a[1]": 2, "b[1]": 2, after: 1 },
  ]);
});

test("a list that the group makes again is mapped afresh", async () => {
  const run = await millrace.run("listing", {
    list: [{ value: [1, 2, 3] }, { value: [1] }],
    "each[2]": "fail",
  });
  expect([run.state, await millrace.states(run)]).toEqual([
    "success",
    { list: "success", "each[0]": "success" },
  ]);
});

test("a group doesn't set up again while its teardown waits for a task outside it, or is held", async () => {
  const run = await millrace.trigger("late_input", { a: ["fail", "ok"], input: "hang" });
  await millrace.reaches(run, { input: "running", create: "success", a: "failed" });
  await operate(millrace, run, "hold_task", "'remove'");
  release(millrace, run, "input");
  await millrace.reaches(run, { a: "failed", b: "success", remove: null });
  await operate(millrace, run, "release_task", "'remove'");
  expect(await millrace.ended(run)).toBe("success");
  expect(await millrace.byTask(run, "try_number")).toEqual({ input: 1, create: 2, a: 2, b: 2, remove: 2 });
});

test("a group doesn't wait for a teardown that waits for the group", async () => {
  const run = await millrace.run("detour", { a: ["fail", "ok"] });
  expect([run.state, await millrace.byTask(run, "try_number")]).toEqual([
    "success",
    { create: 2, a: 2, outside: 1, remove: 1 },
  ]);
});

test("another DAG's sensor doesn't see a failure that the group will retry", async () => {
  const run = await millrace.trigger("siblings", { a: ["fail", "ok"], b: "hang" }, "2020-01-01Z");
  await millrace.reaches(run, { a: "failed", b: "running" });
  const watcher = await millrace.trigger("watcher", {}, "2020-01-01Z");
  await millrace.reaches(watcher, { watch: "deferred" });
  await eventually(async () =>
    expect(
      await millrace.rows("select from millrace_jobs.jobs where task_identifier = 'wake_watchers'"),
    ).toEqual([]),
  );
  release(millrace, run, "b");
  expect(await millrace.ended(watcher)).toBe("success");
});

test("in a large run, whose groups are looked at in batches, each failed item starts over too", async () => {
  const run = await millrace.run("large", { "a[0]": ["fail", "ok"], "a[20]": ["fail", "ok"] });
  expect([run.state, await millrace.byTask(run, "try_number")]).toMatchObject([
    "success",
    { "a[0]": 2, "a[1]": 1, "a[20]": 2, after: 1 },
  ]);
});
