import type { DagDefinition, TaskNode } from "../definition.ts";
import { DagError } from "../site.ts";

const LONGEST_CYCLE_SHOWN = 12;

/** Every task left over by the sort has an upstream that is left over too, so walking upstream comes round. */
function cycleAmong(stuck: Set<TaskNode>): TaskNode[] {
  const walked = new Set<TaskNode>();
  let [task] = stuck;
  while (task && !walked.has(task)) {
    walked.add(task);
    task = [...task.upstream].find((upstream) => stuck.has(upstream));
  }
  const steps = [...walked];
  const cycle = steps.slice(steps.findIndex((step) => step === task));
  return [...cycle.slice(0, 1), ...cycle.reverse()];
}

/** The tasks with each after all its upstream tasks. Throws on a cycle. */
export function sortTasks({ dagId, tasks }: DagDefinition): TaskNode[] {
  const pending = new Map(tasks.map((task) => [task, task.upstream.size]));
  const sorted = tasks.filter((task) => task.upstream.size === 0);
  for (const task of sorted) {
    pending.delete(task);
    for (const next of task.downstream.keys()) {
      const left = (pending.get(next) ?? 0) - 1;
      pending.set(next, left);
      if (left === 0) sorted.push(next);
    }
  }
  if (pending.size === 0) return sorted;
  const cycle = cycleAmong(new Set(pending.keys()));
  const ids = cycle.map((task) => task.id);
  if (ids.length > LONGEST_CYCLE_SHOWN)
    ids.splice(LONGEST_CYCLE_SHOWN - 2, ids.length - LONGEST_CYCLE_SHOWN, "...");
  throw new DagError(
    `DAG "${dagId}" has a cycle: ${ids.join(" -> ")}. Remove one of those edges.`,
    cycle[0]?.site,
  );
}
