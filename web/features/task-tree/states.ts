import { graphql, type ResultOf } from "@/data/graphql.ts";
import { request } from "@/data/request.ts";
import { paths, type RunIds } from "@/ui/paths.ts";
import { type State, stateOf } from "@/ui/state.tsx";
import type { Item } from "./tree.ts";

const TaskStates = graphql(`
  query TaskStates($dagId: String!, $runIds: [String!]!) {
    taskStates(dagId: $dagId, runIds: $runIds) {
      runId
      state
      taskIds
      mapped
    }
  }
`);

export type TasksInState = NonNullable<ResultOf<typeof TaskStates>["taskStates"]>[number];

/** How one task instance stands, or many together. */
export interface Tally {
  state: State;
  /** Only for a mapped task or a group. */
  counts?: Map<State, number>;
  /** Where to look first, among many. */
  failed?: { taskId: string; mapIndex: number };
}

/** By task id. */
export type RunStates = Map<string, Tally>;

/** Many instances show as the first of these that any of them is in. */
export const byUrgency: State[] = [
  "failed",
  "upstream_failed",
  "up_for_retry",
  "running",
  "restarting",
  "deferred",
  "queued",
  "none",
  "success",
  "skipped",
];

export async function loadStates(dagId: string, runIds: string[]): Promise<TasksInState[]> {
  return (await request(TaskStates, { dagId, runIds })).taskStates ?? [];
}

export function count(tally: Tally | undefined, state: State, amount: number): Tally {
  const sum = tally ?? { state, counts: new Map<State, number>() };
  sum.counts?.set(state, (sum.counts.get(state) ?? 0) + amount);
  if (byUrgency.indexOf(state) < byUrgency.indexOf(sum.state)) sum.state = state;
  return sum;
}

export function statesOf(rows: TasksInState[]): RunStates {
  const states: RunStates = new Map();
  for (const row of rows) {
    const single = { state: stateOf(row.state) };
    for (const taskId of row.taskIds as string[]) states.set(taskId, single);
    for (const [taskId, amount, mapIndex] of row.mapped as [string, number, number][]) {
      const tally = count(states.get(taskId), single.state, amount);
      if (single.state === "failed") tally.failed = { taskId, mapIndex };
      states.set(taskId, tally);
    }
  }
  return states;
}

/** Undefined if the run has none of its tasks. */
export function tallyOf(item: Item, states: RunStates): Tally | undefined {
  if (!item.group) return states.get(item.id);
  let sum: Tally | undefined;
  for (const taskId of item.taskIds) {
    const part = states.get(taskId);
    if (!part) continue;
    for (const [state, amount] of part.counts ?? [[part.state, 1] as const]) sum = count(sum, state, amount);
    if (sum && part.state === "failed") sum.failed ??= part.failed ?? { taskId, mapIndex: -1 };
  }
  return sum;
}

export function sizeOf({ counts }: Tally): number {
  return counts ? [...counts.values()].reduce((sum, amount) => sum + amount, 0) : 1;
}

/** The log of what failed, or else the task's page, or a group's tasks in the run. */
export function pathOf(run: RunIds, item: Item, tally: Tally): string {
  if (tally.failed) return paths.task({ ...run, ...tally.failed });
  if (item.group) return `${paths.run(run)}?group=${encodeURIComponent(item.id)}`;
  return paths.task({ ...run, taskId: item.id, mapIndex: -1 });
}
