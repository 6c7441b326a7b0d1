import { expect, test } from "vitest";
import * as sdk from "../../index.ts";
import { graphOf } from "../test-support/stand-in.ts";

const { empty, group, variable } = sdk as any;
const params = { customer: { id: 1 } };
const taskWith = (options: object, defaults = {}) =>
  graphOf(() => empty("t", options), { params, defaults }).tasks[0]!;

test.each<[object, object, string]>([
  [{}, {}, "default_pool:1"],
  [{ pools: [], poolSlots: 2 }, {}, "default_pool:2"],
  [{ pools: ["a", "b", "a"] }, {}, "a:1 b:1"],
  [{ pools: ["a", "b"], poolSlots: 2 }, {}, "a:2 b:2"],
  [{ pools: { a: 3, b: 1 } }, { poolSlots: 2 }, "a:3 b:1"],
  [{ pools: { a: 3 } }, { pool: "db", poolSlots: 2 }, "db:2 a:3"],
  [{ pools: { a: 1, db: 4 } }, { pool: "db" }, "db:4 a:1"],
  [{ pools: null }, { pools: ["a"] }, "default_pool:1"],
])("%j over the defaults %j takes %s", (options, defaults, taken) => {
  const { pool, poolSlots, otherPools } = taskWith(options, defaults);
  const all = [{ name: pool, slots: poolSlots }, ...otherPools];
  expect(all.map(({ name, slots }) => `${name}:${slots}`).join(" ")).toBe(taken);
});

test("rates, keys and allowances reach the graph", () => {
  expect(taskWith({})).toMatchObject({ rateLimit: null, limitPerKey: null, lostWorkerRetries: 0 });
  expect(
    taskWith({
      rateLimit: { starts: 5, per: { minutes: 1 } },
      limitPerKey: { key: "params.customer.id" },
      lostWorkerRetries: 3,
    }),
  ).toMatchObject({
    rateLimit: { starts: 5, perMs: 60_000 },
    limitPerKey: { path: ["params", "customer", "id"], max: 1 },
    lostWorkerRetries: 3,
  });
  const { tasks, groups } = graphOf(() => {
    group.map("each", [1], () => void empty("t", { limitPerKey: { key: "item", max: 2 } }));
    group("unit", () => void empty("t"), { maxActiveTasks: 2, retries: 1, retryDelay: { seconds: 3 } });
  });
  expect(tasks[0]!.limitPerKey).toEqual({ path: ["item"], max: 2 });
  expect(tasks[1]!.retries).toBe(0);
  expect(groups).toMatchObject([
    { maxActiveTasks: null, retries: 0, retryDelayMs: 300_000 },
    { maxActiveTasks: 2, retries: 1, retryDelayMs: 3000 },
  ]);
});

test.each<[object, number]>([
  [{}, 16],
  [{ overlap: "skip" }, 1],
  [{ overlap: "replace", maxActiveRuns: 3 }, 3],
  [{ overlap: "replace", limitPerKey: { key: "params.customer" } }, 16],
])("a DAG with %j may have %i active runs", (options, most) => {
  expect(graphOf(() => empty("t"), { params, ...options }).maxActiveRuns).toBe(most);
});

test.each<[string, object]>([
  ["pools must be a list of names, or slots by name", { pools: "db" }],
  ["pools[1] must be text", { pools: ["a", 2] }],
  ["pools.a must be a whole number from 1", { pools: { a: 0 } }],
  ["can't be empty", { pools: { " ": 1 } }],
  ["pools is fixed when the DAG loads", { pools: [variable("pool")] }],
  ["takes 17 pools, and the most is 16", { pool: "p", pools: [..."abcdefghijklmnoq"] }],
  ["poolSlots would do nothing", { pools: { a: 1 }, poolSlots: 2 }],
  ["rateLimit must be an object such as { starts: 10, per: { minutes: 1 } }", { rateLimit: 10 }],
  ["rateLimit.per is required", { rateLimit: { starts: 1 } }],
  ["rateLimit.per needs a unit", { rateLimit: { starts: 1, per: 60 } }],
  ["rateLimit.per must be longer than zero", { rateLimit: { starts: 1, per: { seconds: 0 } } }],
  ['Did you mean "starts"?', { rateLimit: { start: 1, per: { seconds: 1 } } }],
  ['limitPerKey.key must be a path such as "params.customer"', { limitPerKey: { key: "customer" } }],
  ["limitPerKey.key must be a path", { limitPerKey: { key: "{{ params.customer }}" } }],
  ["limitPerKey.key must be a path", { limitPerKey: { key: "params.customer..id" } }],
  ["limitPerKey.max must be a whole number from 1", { limitPerKey: { key: "params.customer", max: 0 } }],
  ["doesn't declare. Its params are customer.", { limitPerKey: { key: "params.client" } }],
  ["only a mapped task has an item", { limitPerKey: { key: "item.id" } }],
  ["the task's own params", { limitPerKey: { key: "params.customer" }, params: { customer: 2 } }],
  ["lostWorkerRetries must be a whole number from 0", { lostWorkerRetries: -1 }],
])("a task's faulty limit is refused: %s", (message, options) => {
  expect(() => taskWith(options)).toThrow(message);
});

test.each<[string, object]>([
  ["overlap must be one of queue, skip, replace", { overlap: "cancel" }],
  ["catchup: true", { overlap: "skip", catchup: true, schedule: "@daily", startDate: "2021-01-01" }],
  ['must be a path such as "params.customer", not', { limitPerKey: { key: "item" } }],
  ["Add it to the DAG's params", { limitPerKey: { key: "params.toString" } }],
])("a DAG's faulty limit is refused: %s", (message, options) => {
  expect(() => graphOf(() => empty("t"), options)).toThrow(message);
});

test("late reaches the graph with its callback, which needs it", () => {
  const onLate = () => 1;
  expect(graphOf(() => empty("t"), { late: { endBy: { hours: 1 } }, onLate })).toMatchObject({
    alarms: { endBy: { afterMs: 3_600_000 } },
    callbacks: ["late"],
  });
  expect(() => graphOf(() => empty("t"), { onLate })).toThrow("onLate would never be called");
  expect(() => graphOf(() => empty("t"), { late: { endBy: "25:00" } })).toThrow('DAG "demo": late.endBy');
});

test("a group's retryDelay needs its retries", () => {
  expect(() => graphOf(() => group("g", () => void empty("t"), { retryDelay: { minutes: 1 } }))).toThrow(
    "would do nothing without the group's retries",
  );
});
