import { expect, test } from "vitest";
import { dag } from "./dag.ts";
import { collectDags } from "./registry.ts";

const define = (id: string) => dag(id, {}, () => {});

test("loads that overlap each get their own DAGs, also after one has failed", async () => {
  const load = (...ids: string[]) =>
    collectDags(async () => {
      for (const id of ids) define(await Promise.resolve(id));
    }).then((dags) => dags.map(({ dagId }) => dagId), String);
  expect(await Promise.all([load("a", "b"), load("c", "c"), load("a")])).toEqual([
    ["a", "b"],
    expect.stringContaining('defines the DAG "c" twice'),
    ["a"],
  ]);
});
