import { beforeAll, expect, test } from "vitest";
import { useInstallation } from "../test-support/installation.ts";
import { operate, release, steps } from "./test-support/steps.ts";

const millrace = useInstallation();

beforeAll(() =>
  millrace.define(`${steps(millrace)}
    const gather = task("gather", (all) => all, { triggerRule: "none_failed" });
    dag("listed", {}, () => gather(task("each", async (item) => (await act(), item)).map(step("list"))));
    dag("grouped", {}, () => group.map("g", [0, 1, 2, 3], () =>
      chain(step("work"), [step("next"), step("handler", { triggerRule: "one_failed" })])));
    dag("combined", {}, () => {
      const [letters, numbers] = [step("letters"), step("numbers")];
      const join = (id, list) => gather.with({ id })(task(id + "_each", (pair) => pair.join("")).map(list));
      join("zipped", zip(letters, numbers));
      join("crossed", cross(letters, numbers));
    });`),
);

const lists = (...values) => ({ list: values.map((value) => ({ value })) });

test.concurrent("a failure in a mapped group concerns that item alone, and so does clearing it", async () => {
  const run = await millrace.run("grouped", { "g.work[0]": ["fail", "succeed"] });
  const itemsThatRan = async (taskId) => {
    const tries = await millrace.byTask(run, "try_number", undefined, `task_id = 'g.${taskId}'`);
    return [0, 1, 2, 3].map((item) => tries[`g.${taskId}[${item}]`]);
  };
  expect([run.state, await itemsThatRan("handler"), await itemsThatRan("next")]).toEqual([
    "failed",
    [1, 0, 0, 0],
    [0, 1, 1, 1],
  ]);
  await operate(millrace, run, "clear_tasks", "'{g.work}', map_indexes => '{0}'");
  expect([await millrace.ended(run), await itemsThatRan("work"), await itemsThatRan("next")]).toEqual([
    "success",
    [2, 1, 1, 1],
    [1, 1, 1, 1],
  ]);
});

test.concurrent("old items neither block nor leak when the list is made again", async () => {
  const run = await millrace.trigger("listed", {
    ...lists(["a", "b", "c"], ["d"], []),
    "each[1]": "fail",
    "each[2]": "hang",
  });
  await millrace.reaches(run, { "each[0]": "success", "each[1]": "failed", "each[2]": "running" });
  await operate(millrace, run, "clear_tasks", "'{list}', downstream => false");
  expect(await millrace.ended(run)).toBe("success");
  expect(await millrace.results(run)).toEqual({ list: ["d"], "each[0]": "d", gather: ["d"] });

  await operate(millrace, run, "clear_tasks", "'{list}'");
  await millrace.ended(run);
  expect(await millrace.states(run)).toEqual({ list: "success", each: "skipped", gather: "success" });
  expect(await millrace.results(run)).toEqual({ list: [], gather: [] });
});

test.concurrent(
  "results are gathered in order, without items that skipped or were marked as skipped",
  async () => {
    const run = await millrace.trigger("listed", {
      ...lists([null, "b", "c", { d: 1 }]),
      "each[0]": "hang",
      "each[1]": "skip",
    });
    await millrace.reaches(run, { "each[2]": "success", "each[3]": "success" });
    await operate(millrace, run, "mark_task", "'each', 'skipped', '{2}'");
    release(millrace, run, "each");
    await millrace.ended(run);
    expect((await millrace.results(run)).gather).toEqual([null, { d: 1 }]);
  },
);

test.concurrent("zip stops at the shorter list, and cross varies the last fastest", async () => {
  const run = await millrace.run("combined", {
    letters: { value: ["a", "b"] },
    numbers: { value: [1, 2, 3] },
  });
  expect(await millrace.results(run)).toMatchObject({
    zipped: ["a1", "b2"],
    crossed: ["a1", "a2", "a3", "b1", "b2", "b3"],
  });
});

test.concurrent("what is no list, or too long a one, fails the mapped task and says why", async () => {
  const text = await millrace.run("listed", lists("abc"));
  expect(await millrace.errors(text)).toEqual({
    each: `Can't map over the result of "list": it is "abc", not a list`,
  });

  const long = { value: Array(1000).fill(0) };
  const run = await millrace.trigger("combined", { letters: long, numbers: long });
  await millrace.reaches(run, { crossed_each: "failed", crossed: "upstream_failed" });
  expect((await millrace.errors(run)).crossed_each).toContain("1000000 items: the limit here is 500000");
  await operate(millrace, run, "mark_run", "'failed'");
});
