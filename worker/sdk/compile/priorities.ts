import type { TaskNode } from "../definition.ts";
import { settingsOf } from "../settings.ts";
import { LARGEST_INTEGER } from "./schemas.ts";

const BLOCK = 32;

/** For each byte of a block's bit mask, the total weight that each of its 256 values stands for. */
function weightTable(weights: number[]): Float64Array {
  const table = new Float64Array(4 * 256);
  for (let byte = 0; byte < 4; byte++) {
    for (let mask = 1; mask < 256; mask++) {
      const top = 31 - Math.clz32(mask);
      table[byte * 256 + mask] = table[byte * 256 + (mask ^ (1 << top))]! + (weights[byte * 8 + top] ?? 0);
    }
  }
  return table;
}

/**
 * Each task's weight plus that of every task that it reaches, counted once however many paths lead there.
 * Relatives come earlier in `tasks`. Reach is worked out for 32 tasks at a time, as one bit mask to a task.
 */
function reachedWeights(
  tasks: TaskNode[],
  weights: number[],
  relativesOf: (task: TaskNode) => Iterable<TaskNode>,
): Float64Array {
  const positions = new Map(tasks.map((task, position) => [task, position]));
  const relatives = tasks.map((task) =>
    Array.from(relativesOf(task), (relative) => positions.get(relative)!),
  );
  const totals = new Float64Array(tasks.length);
  const masks = new Int32Array(tasks.length);
  for (let first = 0; first < tasks.length; first += BLOCK) {
    const table = weightTable(weights.slice(first, first + BLOCK));
    masks.fill(0);
    for (let at = first; at < tasks.length; at++) {
      let mask = at < first + BLOCK ? 1 << (at - first) : 0;
      for (const relative of relatives[at]!) mask |= masks[relative]!;
      masks[at] = mask;
      for (let byte = 0; mask !== 0; byte += 256, mask >>>= 8) totals[at]! += table[byte + (mask & 255)]!;
    }
  }
  return totals;
}

/** Each task's weight after its weight rule. `sorted` has upstream tasks first. */
export function prioritiesOf(sorted: TaskNode[]): Map<TaskNode, number> {
  const settings = new Map(sorted.map((task) => [task, settingsOf(task)]));
  const weightOf = (task: TaskNode): number => settings.get(task)?.priorityWeight ?? 1;
  const priorities = new Map(sorted.map((task) => [task, weightOf(task)]));

  for (const rule of ["downstream", "upstream"] as const) {
    const follows = (task: TaskNode): boolean => (settings.get(task)?.weightRule ?? "downstream") === rule;
    if (!sorted.some(follows)) continue;
    const tasks = rule === "upstream" ? sorted : sorted.toReversed();
    const totals = reachedWeights(tasks, tasks.map(weightOf), (task) => task[rule].keys());
    for (const [at, task] of tasks.entries()) {
      if (follows(task))
        priorities.set(task, Math.max(-LARGEST_INTEGER, Math.min(totals[at]!, LARGEST_INTEGER)));
    }
  }
  return priorities;
}
