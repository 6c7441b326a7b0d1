// Habits of ordinary Airflow DAGs, through the real engine.
import { expect, test } from "vitest";
import { useInstallation } from "../test-support/installation.ts";

const millrace = useInstallation();

test("a sensor on another DAG's group waits for every task in it, at any depth, and for no other", async () => {
  await millrace.define(`
    dag("source", {}, () => {
      group("load", () => { empty("a"); group("inner", () => { sensor("held", () => false)(); }); });
      sensor("outside", () => false)();
    });
    dag("waiter", {}, () => {
      externalTaskSensor("group", { externalDagId: "source", externalTaskGroupId: "load", failedStates: ["skipped"] });
      externalTaskSensor("typo", { externalDagId: "source", externalTaskGroupId: "laod" });
    });`);
  const source = await millrace.trigger("source", {}, "2021-01-01Z");
  await millrace.reaches(source, { "load.a": "success", "load.inner.held": "deferred" });
  const waiter = await millrace.trigger("waiter", {}, "2021-01-01Z");
  await millrace.reaches(waiter, { group: "deferred", typo: "failed" });
  expect((await millrace.errors(waiter)).typo).toContain("no tasks in a group 'laod'");
  const watched = await millrace.value(
    "select watch -> 'taskIds' from millrace_engine.waits where watch is not null",
  );
  expect(watched).toEqual(["load.a", "load.inner.held"]);

  await millrace.rows("select millrace.mark_task('source', $1, 'load.inner.held', 'success')", [
    source.runId,
  ]);
  await millrace.reaches(waiter, { group: "success" });
});

test("a mapped task that a branch skipped gathers to an empty list, however it is read", async () => {
  await millrace.define(`dag("unchosen", {}, () => {
    const sizes = task("size", (word: string) => word.length).map(["a", "bc"]);
    const plain = task("plain", () => 1)();
    branch("pick", () => [])().before(sizes, plain);
    task("read", async (given: number[], rendered: string) => {
      const { xcomPull } = context();
      return { given, rendered, pulled: await xcomPull("size"), plain: await xcomPull("plain") };
    }, { triggerRule: "all_done" })(sizes, "{{ ti.xcom_pull(task_ids='size') }}");
  });`);
  expect((await millrace.results(await millrace.run("unchosen"))).read).toEqual({
    given: [],
    rendered: "[]",
    pulled: [],
  });
});

test("a template pushes an XCom, which a later command pulls", async () => {
  await millrace.define(`dag("pushing", {}, () => {
    chain(
      bash("first", { command: 'echo "{{ ti.xcom_push(key="a key", value=[1, ds]) }}"' }),
      bash("second", { command: 'echo "{{ ti.xcom_pull(task_ids="first", key="a key")[1] }} {{ task_instance_key_str }}"' }),
    );
  });`);
  expect(await millrace.results(await millrace.run("pushing", {}, "2021-01-02Z"))).toEqual({
    first: "None",
    second: "2021-01-02 pushing__second__20210102",
  });
});
