// Pools, rates, limits for each key and the overlap policy, as the graph holds them.
import type { TaskNode } from "../definition.ts";
import { toMilliseconds } from "../durations.ts";
import type { DagGraph, GraphKeyLimit, GraphTask } from "../graph.ts";
import type { DagOptions, KeyLimit, TaskOptions } from "../options.ts";

const MOST_POOLS = 16;
const DEFAULT_MAX_ACTIVE_RUNS = 16;

function poolsOf(
  task: TaskNode,
  settings: TaskOptions,
): Pick<GraphTask, "pool" | "poolSlots" | "otherPools"> {
  const { pool, pools } = settings;
  const slots = settings.poolSlots ?? 1;
  const isList = Array.isArray(pools);
  const named = isList
    ? pools.map((name: string) => [name, slots] as const)
    : Object.entries((pools ?? {}) as Record<string, number>);
  if (!isList && named.length > 0 && pool == null && task.options.poolSlots != null) {
    throw new Error("its poolSlots would do nothing, since pools gives each pool's slots. Remove it.");
  }
  const taken = new Map([...(pool == null ? [] : [[pool, slots] as const]), ...named]);
  if (taken.size > MOST_POOLS)
    throw new Error(`it takes ${taken.size} pools, and the most is ${MOST_POOLS}.`);
  const [first = { name: "default_pool", slots }, ...otherPools] = Array.from(taken, ([name, slots]) => ({
    name,
    slots,
  }));
  return { pool: first.name, poolSlots: first.slots, otherPools };
}

function keyLimitOf({ key, max }: KeyLimit, { params }: DagOptions): GraphKeyLimit {
  const path = key.split(".");
  const [root, param = ""] = path;
  if (root === "params" && !Object.hasOwn(params ?? {}, param)) {
    const declared = Object.keys(params ?? {});
    throw new Error(
      `limitPerKey names the param "${param}", which the DAG doesn't declare. ` +
        (declared.length > 0 ? `Its params are ${declared.join(", ")}.` : "Add it to the DAG's params."),
    );
  }
  return { path, max: max ?? 1 };
}

function taskKeyLimitOf(task: TaskNode, { limitPerKey, params }: TaskOptions): GraphKeyLimit | null {
  if (!limitPerKey) return null;
  const limit = keyLimitOf(limitPerKey, task.dag.options);
  const [root, param = ""] = limit.path;
  if (root === "item" && !task.scope) {
    throw new Error(`limitPerKey has the key "${limitPerKey.key}", but only a mapped task has an item.`);
  }
  if (root === "params" && Object.hasOwn(params ?? {}, param)) {
    throw new Error(
      `limitPerKey reads "${param}" from the run, and would not see the value in the task's own params. Remove that value.`,
    );
  }
  return limit;
}

export function compileTaskLimits(
  task: TaskNode,
  settings: TaskOptions,
): Pick<GraphTask, "pool" | "poolSlots" | "otherPools" | "rateLimit" | "limitPerKey"> {
  const { rateLimit } = settings;
  return {
    ...poolsOf(task, settings),
    rateLimit: rateLimit ? { starts: rateLimit.starts, perMs: toMilliseconds(rateLimit.per) } : null,
    limitPerKey: taskKeyLimitOf(task, settings),
  };
}

export function compileRunLimits(
  options: DagOptions,
): Pick<DagGraph, "maxActiveRuns" | "limitPerKey" | "overlap"> {
  const overlap = options.overlap ?? "queue";
  if (overlap !== "queue" && options.catchup) {
    throw new Error(
      `overlap: "${overlap}" would drop the very runs that catchup: true makes. Remove one of the two.`,
    );
  }
  const limitPerKey = options.limitPerKey ? keyLimitOf(options.limitPerKey, options) : null;
  const isOneAtATime = overlap !== "queue" && !limitPerKey;
  return {
    maxActiveRuns: options.maxActiveRuns ?? (isOneAtATime ? 1 : DEFAULT_MAX_ACTIVE_RUNS),
    limitPerKey,
    overlap,
  };
}
