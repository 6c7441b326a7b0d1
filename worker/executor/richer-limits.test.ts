import { beforeAll, expect, test } from "vitest";
import { operate, why } from "../behaviour/test-support/steps.ts";
import { eventually, useInstallation } from "../test-support/installation.ts";
import { useTraces } from "../test-support/traces.ts";

const installation = useInstallation({ worker: false });
const traces = useTraces(installation);
const { rows, value } = installation;

beforeAll(async () => {
  await traces.define(`
    const range = (length) => Array.from({ length }, (_, index) => index);
    const both = async () => { await Promise.all([hold("x"), hold("y", 2)]); };
    dag("several", {}, () => {
      task("xy", both, { pools: { x: 1, y: 2 } }).map(range(4));
      task("yx", both, { pools: { y: 2, x: 1 } }).map(range(4));
      task("x", () => hold("x"), { pool: "x" }).map(range(4));
      task("y", () => hold("y"), { pool: "y" }).map(range(4));
    });
    dag("all_or_none", { defaults: { weightRule: "absolute" } }, () => {
      task("hog", () => gate("hog"), { pool: "p", priorityWeight: 3 })();
      task("both", () => 1, { pools: ["q", "p"], priorityWeight: 2 })();
      task("only_q", () => 1, { pool: "q" }).map(range(3));
    });
    dag("rated", {}, () => { task("t", () => 1, { rateLimit: { starts: 4, per: { milliseconds: 150 } } }).map(range(10)); });
    dag("pool_rated", {}, () => { task("t", () => 1, { pool: "api" }).map(range(3)); });
    dag("keyed", {}, () => {
      task("t", ({ customer }) => hold("customer" + customer), { limitPerKey: { key: "item.customer", max: 2 } })
        .map(range(30).map((n) => ({ customer: Math.floor(n / 10) })));
    });
    dag("hot_key", {}, () => {
      task("t", (key) => key === "hot" && gate("hot"), { limitPerKey: { key: "item" } })
        .map([...Array(3000).fill("hot"), "cold"]);
    });
    dag("grouped", {}, () => {
      const held = () => hold("group" + context().runId);
      group("g", () => { task("a", held).map(range(4)); group("inner", () => { task("b", held).map(range(4)); }); }, { maxActiveTasks: 2 });
    });
    dag("small", {}, () => { task("t", () => gate(context().runId), { pool: "shared", priorityWeight: 9 })(); });
    dag("large", {}, () => { task("t", () => 1, { pool: "shared", poolSlots: 2 })(); });`);
  await rows(`select millrace.set_pool(name, slots)
    from (values ('x', 2), ('y', 3), ('p', 1), ('q', 1), ('api', null), ('shared', 2)) p (name, slots)`);
  await Promise.all([1, 2, 3].map(() => installation.startWorker({ slots: 2 })));
});

const runSeveral = (dagId: string, count: number) =>
  Promise.all(Array.from({ length: count }, () => installation.run(dagId)));

test("a task's pools all hold, in whatever order tasks name them", async () => {
  await runSeveral("several", 3);
  expect([traces.read("x").length, traces.read("y").length]).toEqual([72, 72]);
  expect(traces.peak("x")).toBeLessThanOrEqual(2);
  expect(traces.peak("y")).toBeLessThanOrEqual(3);
});

test("a task that waits for one of its pools takes nothing of the other", async () => {
  const run = await installation.trigger("all_or_none");
  await installation.reaches(run, { hog: "running", both: "queued", "only_q[2]": "success" });
  expect(await why(installation, run, "both")).toEqual([
    `pool: It waits for room in the pool 'p' (1), taken by all_or_none.hog in '${run.runId}'`,
  ]);
  expect(
    await rows(
      "select running_slots, queued_slots from millrace.pools where name in ('p', 'q') order by name",
    ),
  ).toEqual([
    { running_slots: 1, queued_slots: 1 },
    { running_slots: 0, queued_slots: 1 },
  ]);
  traces.open("hog");
  expect(await installation.ended(run)).toBe("success");
});

test("no stretch of a rate's period has more starts than it allows, across runs and workers", async () => {
  await runSeveral("rated", 2);
  const [{ starts, within }] = await rows(`
    select count(*)::int as starts, count(*) filter (where gap < '150 ms')::int as within from (
      select start_date - lag(start_date, 4) over (order by start_date) as gap from millrace.task_tries where dag_id = 'rated'
    ) t`);
  expect([starts, within]).toEqual([20, 0]);
});

test("a pool's rate says when it next allows a start, and can be lifted", async () => {
  await rows("select millrace.set_pool_rate('api', 2, '1 hour')");
  const run = await installation.trigger("pool_rated");
  await installation.reaches(run, { "t[0]": "success", "t[1]": "success", "t[2]": "queued" });
  const [answer] = await operate(installation, run, "why_waiting", "'t'");
  expect(answer).toMatchObject({
    map_index: 2,
    reason: "rate",
    details: { pool: "api", starts: 2, per_seconds: 3600 },
  });
  const firstStart = await value(
    "select min(start_date) from millrace.task_tries where dag_id = 'pool_rated'",
  );
  expect(answer.until - firstStart).toBeGreaterThanOrEqual(3_600_000);

  await expect(rows("select millrace.set_pool_rate('api', 0, '1 hour')")).rejects.toThrow(
    "can't allow 0 starts",
  );
  await expect(rows("select millrace.set_pool_rate('api', 5)")).rejects.toThrow("period is from");
  await expect(rows("select millrace.set_pool_rate('apj', 5, '1 s')")).rejects.toThrow(
    "There is no pool 'apj'",
  );
  await rows("select millrace.set_pool_rate('api', null)");
  expect(await installation.ended(run)).toBe("success");
});

test("each key has its own limit, across runs", async () => {
  await runSeveral("keyed", 2);
  for (const name of ["customer0", "customer1", "customer2"]) {
    expect(traces.read(name)).toHaveLength(40);
    expect(traces.peak(name)).toBeLessThanOrEqual(2);
  }
});

test("thousands of tasks with one key hold up no other key", async () => {
  const run = await installation.trigger("hot_key");
  const states = () => installation.byTask(run, "state", "task_instances", "state <> 'queued'");
  await eventually(async () => expect(await states()).toEqual({ "t[0]": "running", "t[3000]": "success" }));
  expect(await why(installation, run, "t", 2999)).toEqual([
    `key_limit: It waits for room in its limitPerKey for 'hot' (1), taken by hot_key.t[0] in '${run.runId}'`,
  ]);
  await operate(installation, run, "cancel_run");
  traces.open("hot");
});

test("a group's cap covers the groups inside it, in each run apart", async () => {
  for (const { runId } of await runSeveral("grouped", 3)) {
    expect(traces.read(`group${runId}`)).toHaveLength(16);
    expect(traces.peak(`group${runId}`)).toBeLessThanOrEqual(2);
  }
});

test("a task that needs many slots is passed only until those that came before it have ended", async () => {
  async function small(state: string) {
    const run = await installation.trigger("small");
    await installation.reaches(run, { t: state });
    return run;
  }
  const earlier = await small("running");
  const large = await installation.trigger("large");
  await installation.reaches(large, { t: "queued" });
  const passing = await small("running");
  traces.open(earlier.runId);
  const lastToPass = await small("running");
  const behind = await small("queued");

  traces.open(passing.runId);
  await installation.ended(passing);
  expect(await why(installation, behind, "t")).toEqual([
    `reserved: The room that is left in the pool 'shared' is kept for large.t in '${large.runId}', which needs more at once`,
  ]);
  traces.open(lastToPass.runId);
  expect(await installation.ended(large)).toBe("success");
  await installation.reaches(behind, { t: "running" });
  traces.open(behind.runId);
});
