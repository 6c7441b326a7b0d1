import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  asset,
  bash,
  chain,
  chainLinear,
  cross,
  empty,
  group,
  label,
  param,
  task,
  zip,
} from "../../index.ts";
import type { DagGraph } from "../graph.ts";
import { graphOf } from "../test-support/stand-in.ts";

const taskOf = (graph: DagGraph, id: string) => graph.tasks.find(({ taskId }) => taskId === id)!;

function edgesOf(graph: DagGraph): string[] {
  return graph.edges.map((edge) => {
    const flags = [
      edge.isIndirect && "indirect",
      edge.isRequired && "required",
      edge.isSetup && "setup",
      edge.isPerItem && "item",
      edge.label,
    ];
    return [`${edge.upstreamId}>${edge.downstreamId}`, ...flags.filter(Boolean)].join(" ");
  });
}

test("outputs make edges wherever they stand, once for each pair", () => {
  const graph = graphOf(() => {
    const a = task("a", () => ({ n: 1 }))();
    const b = task("b", (input: unknown) => input)({ deep: [a.get("n"), a] }).after(a);
    bash("c", { command: "true", env: { B: b.optional(), A: a.xcom("path") } });
  });
  expect(edgesOf(graph)).toEqual(["a>b", "a>c", "b>c"]);
  expect(graph.tasks.map(({ inputIds, directCount }) => [inputIds, directCount])).toEqual([
    [[], 0],
    [["a"], 1],
    [["b"], 2],
  ]);
});

test("chain pairs off lists, chainLinear crosses them, and an empty list cuts nothing", () => {
  const order = (join: typeof chain) =>
    edgesOf(
      graphOf(() => join(empty("a"), [], [empty("b"), empty("c")], label("x"), [empty("d"), empty("e")])),
    );
  expect(order(chain)).toEqual(["a>b", "a>c", "b>d x", "c>e x"]);
  expect(order(chainLinear)).toEqual(["a>b", "a>c", "b>d x", "b>e x", "c>d x", "c>e x"]);
});

test("a task's options come before its groups', its DAG's and the built-in ones", () => {
  const defaults = { retries: 1, pool: "dag", queue: "dag", executionTimeout: { hours: 1 } };
  const graph = graphOf(
    () =>
      group(
        "outer",
        () => group("inner", () => empty("t", { retries: 3, pool: undefined, executionTimeout: null })),
        { defaults: { pool: "group" } },
      ),
    { defaults, owner: "data" },
  );
  expect(graph.tasks).toMatchObject([
    {
      taskId: "outer.inner.t",
      groupId: "outer.inner",
      retries: 3,
      pool: "group",
      queue: "dag",
      executionTimeoutMs: null,
      retryDelayMs: 300_000,
      owner: "data",
      isEmpty: true,
    },
  ]);
  expect(graph.groups.map(({ groupId, parentId }) => [groupId, parentId])).toEqual([
    ["outer", null],
    ["outer.inner", "outer"],
  ]);
});

test("the graph is plain JSON that holds what the engine and the console need", () => {
  const load = () =>
    graphOf(
      () =>
        bash("t", {
          command: "./jobs/load.sh",
          waitForDownstream: true,
          endDate: "2021-03-01",
          sla: { hours: 1 },
          onRetry: [() => {}],
          outlets: [asset("a")],
          docMd: "# T",
        }),
      {
        timezone: "Asia/Tokyo",
        defaults: { startDate: "2021-01-01" },
        runTimeout: { minutes: 1 },
        params: { region: "east", n: param({ type: "integer", minimum: 1 }) },
        onFailure: () => {},
        onSlaMiss: () => {},
      },
    );
  expect(JSON.parse(JSON.stringify(load()))).toStrictEqual(load());
  expect(load()).toMatchObject({
    schedule: { startDate: "2020-12-31T15:00:00.000Z" },
    runTimeoutMs: 60_000,
    callbacks: ["failure"],
    dependsOnPast: true,
    hasDatedTasks: true,
    hasSlas: true,
    params: [
      { name: "region", default: "east" },
      { name: "n", type: ["integer"], minimum: 1 },
    ],
    scripts: [{ path: "jobs/load.sh", taskId: "t" }],
    tasks: [
      {
        startDate: null,
        endDate: "2021-02-28T15:00:00.000Z",
        callbacks: ["retry", "sla_miss"],
        outlets: ["a"],
        docs: { docMd: "# T" },
      },
    ],
  });
});

test("every task of a mapped group requires the list, and its roots follow it directly", () => {
  const echo = task("echo", (value: unknown) => value);
  const graph = graphOf(() => {
    const list = task("list", () => ({ files: ["x"] }))();
    const mapped = group.map("g", cross(list.get("files"), zip([1], [2])), (item) =>
      echo.with({ id: "b" })(echo.with({ id: "a" })(item)),
    );
    echo(mapped);
  });
  expect(edgesOf(graph)).toEqual([
    "list>g.a required",
    "list>g.b indirect required",
    "g.a>g.b item",
    "g.b>echo",
  ]);
  expect(taskOf(graph, "g.a").expansion).toEqual({
    cross: [
      { taskId: "list", key: "return_value", path: ["files"] },
      { zip: [{ list: [1] }, { list: [2] }] },
    ],
  });
  expect(taskOf(graph, "g.b")).toMatchObject({
    scopeId: "g.a",
    expansion: null,
    directCount: 1,
    requiredCount: 1,
  });
});

test("work between a setup and its teardown requires the setup, unless its rule is always", () => {
  const graph = graphOf(() => {
    const up = empty("up");
    chain(
      up,
      empty("a"),
      empty("b", { triggerRule: "always" }),
      empty("c"),
      empty("down").asTeardown({ setups: up }),
      empty("z"),
    );
  });
  expect(
    edgesOf(graph)
      .filter((edge) => edge.startsWith("up>"))
      .sort(),
  ).toEqual(["up>a required setup", "up>c indirect required setup", "up>down setup"]);
  expect(taskOf(graph, "down")).toMatchObject({ triggerRule: "all_done_setup_success", decidesRun: false });
});

test("an empty group hands its edges on", () => {
  expect(
    edgesOf(
      graphOf(() =>
        chain(
          empty("a"),
          group("none", () => {}),
          empty("b"),
        ),
      ),
    ),
  ).toEqual(["a>b"]);
});

test("priorities, setups and a group's ends are Airflow's", () => {
  for (const recorded of JSON.parse(readFileSync(new URL("fixtures/graphs.json", import.meta.url), "utf8"))) {
    function addTasks() {
      const added = new Map();
      for (const { id, after, role, weight, rule } of recorded.tasks) {
        const handle = empty(id, { priorityWeight: weight, weightRule: rule }).after(
          after.map((other) => added.get(other)),
        );
        added.set(
          id,
          role === "setup" ? handle.asSetup() : role === "teardown" ? handle.asTeardown() : handle,
        );
      }
    }
    const graph = graphOf(addTasks);
    for (const { id, priority, setups } of recorded.tasks) {
      const required = graph.edges.filter((edge) => edge.downstreamId === id && edge.isRequired);
      expect([taskOf(graph, id).priority, required.map((edge) => edge.upstreamId)]).toEqual([
        priority,
        setups ?? [],
      ]);
    }
    const { edges } = graphOf(() =>
      group("g", addTasks, { prefixGroupId: false }).before(empty("end")).after(empty("start")),
    );
    expect(edges.filter((edge) => edge.upstreamId === "start").map((edge) => edge.downstreamId)).toEqual(
      recorded.roots,
    );
    expect(
      edges.filter((edge) => edge.downstreamId === "end" && !edge.isIndirect).map((edge) => edge.upstreamId),
    ).toEqual(recorded.leaves);
  }
});

test("a priority counts each descendant once, in graphs of any size", async () => {
  const node = fc.record({
    weight: fc.integer({ min: -5, max: 50 }),
    parents: fc.array(fc.nat(), { maxLength: 3 }),
  });
  await fc.assert(
    fc.property(fc.array(node, { minLength: 1, maxLength: 120, size: "max" }), (nodes) => {
      const parentsOf = (at: number) => (at === 0 ? [] : nodes[at]!.parents.map((parent) => parent % at));
      const graph = graphOf(() => {
        const tasks = nodes.map(({ weight }, at) => empty(`t${at}`, { priorityWeight: weight }));
        tasks.forEach((one, at) => one.after(parentsOf(at).map((parent) => tasks[parent]!)));
      });
      const expected = nodes.map((_node, start) => {
        const reached = new Set([start]);
        nodes.forEach((_other, at) => parentsOf(at).some((parent) => reached.has(parent)) && reached.add(at));
        return [...reached].reduce((sum, at) => sum + nodes[at]!.weight, 0);
      });
      expect(graph.tasks.map(({ priority }) => priority)).toEqual(expected);
    }),
    { seed: 2, numRuns: 25 },
  );
});

test("a chain of 10,000 tasks compiles", () => {
  const graph = graphOf(() => {
    let last = task("t0", () => 0)();
    for (let at = 1; at < 10_000; at++) last = task(`t${at}`, (n: number) => n + 1)(last);
  });
  expect([graph.edges.length, graph.tasks[0]!.priority]).toEqual([9_999, 10_000]);
});
