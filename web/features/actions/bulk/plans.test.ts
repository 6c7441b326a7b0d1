import { expect, test } from "vitest";
import { planClear, planMark, planRunClear, planRunEnding } from "./plans.ts";

const outline = (steps) => steps.map(({ name, size }) => `${name}: ${size}`);
const run = (runId, runNumber?) => ({ dagId: "d", runId, runNumber, state: "failed" });
const task = (taskId, mapIndex, state = "failed") => ({ ...run("r"), taskId, mapIndex, state });

test("each run is a step of its own, cleared oldest first and ended newest first", () => {
  expect(outline(planRunClear([run("a"), run("b")], {}))).toEqual(["d › a: 1", "d › b: 1"]);
  expect(outline(planRunClear([run("new", "10"), run("old", "9")], {}))).toEqual([
    "d › old: 1",
    "d › new: 1",
  ]);
  expect(outline(planRunEnding([run("old", "9"), run("new", "10")], "cancel"))).toEqual([
    "d › new: 1",
    "d › old: 1",
  ]);
});

test("items are cleared before a run's plain tasks, and waiting tasks are marked before the rest", () => {
  const rows = [task("list", -1), task("read", 3), task("sum", -1, "upstream_failed")];
  expect(outline(planClear(rows, {}))).toEqual(["d › r › read [3]: 1", "d › r: 2"]);
  expect(planMark(rows, "success")[0].name).toBe("d › r › sum");
});
