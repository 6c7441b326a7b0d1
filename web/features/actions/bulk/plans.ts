import type { ResultOf } from "@/data/graphql.ts";
import { request } from "@/data/request.ts";
import type { InstanceIds, RunIds } from "@/ui/paths.ts";
import { endRun, type RunEnding } from "../end-run-dialog.tsx";
import { ClearTasks, type MarkState, MarkTask, nameOf, runIdsOf } from "../operations.ts";
import type { Options } from "../options.tsx";
import type { Step } from "./progress-dialog.tsx";

export type Target = (RunIds | InstanceIds) & { state: string | null; runNumber?: string | null };
export type Instance = Target & InstanceIds;

export interface Previewed {
  name: string;
  state: string | null;
}

export interface PlannedStep extends Step {
  /** For a step that reaches beyond the rows that were chosen. */
  dryRun?: () => Promise<Previewed[]>;
}

export function fullName(target: RunIds | InstanceIds): string {
  return [target.dagId, target.runId, ...("taskId" in target ? [nameOf(target)] : [])].join(" › ");
}

/** Given their numbers, older runs go first, as they would have run. */
function groupsOf<Row extends Target>(rows: Row[], keyOf: (row: Row) => unknown[]): [Row, ...Row[]][] {
  const sorted = rows.toSorted((a, b) => Number(a.runNumber ?? 0) - Number(b.runNumber ?? 0));
  const groups = Map.groupBy(sorted, (row) => JSON.stringify([row.dagId, row.runId, ...keyOf(row)]));
  return [...groups.values()] as [Row, ...Row[]][];
}

function clearStep(rows: [Target, ...Target[]], scope: object, options: Options): PlannedStep {
  const run = runIdsOf(rows[0]);
  const clear = (dryRun: boolean): Promise<ResultOf<typeof ClearTasks>> =>
    request(ClearTasks, { ...run, ...scope, ...options, dryRun });
  return {
    name: fullName(rows.length > 1 ? run : rows[0]),
    size: rows.length,
    act: () => clear(false),
    dryRun: async () =>
      ((await clear(true)).touched ?? []).map((one) => ({
        name: `${fullName(run)} › ${nameOf(one)}`,
        state: one.state,
      })),
  };
}

export function planRunClear(runs: Target[], options: Options): PlannedStep[] {
  return groupsOf(runs, () => []).map((group) => clearStep(group, {}, options));
}

export function planRunEnding(runs: Target[], ending: RunEnding): PlannedStep[] {
  const steps = groupsOf(runs, () => []).map(([run]) => ({
    name: fullName(run),
    size: 1,
    act: () => endRun(run, ending),
  }));
  // Ending a run lets a queued one start, so the newest go first.
  return steps.reverse();
}

/**
 * A run's plain tasks are cleared in one call, so that none starts before its input is made again. Items go before
 * them, since clearing the task that listed them removes them.
 */
export function planClear(instances: Instance[], options: Options): PlannedStep[] {
  const itemsFirst = instances.toSorted((a, b) => Number(a.mapIndex < 0) - Number(b.mapIndex < 0));
  return groupsOf(itemsFirst, (row) => (row.mapIndex < 0 ? [] : [row.taskId])).map((group) => {
    const taskIds = [...new Set(group.map(({ taskId }) => taskId))];
    const mapIndexes = [...new Set(group.map(({ mapIndex }) => mapIndex))];
    return clearStep(group, { taskIds, mapIndexes }, options);
  });
}

/** Tasks that wait for others go first, or marking those others would start them. */
export function planMark(instances: Instance[], state: MarkState): PlannedStep[] {
  const waits = (row: Instance): number => Number(row.state === null || row.state === "upstream_failed");
  const waitingFirst = instances.toSorted((a, b) => waits(b) - waits(a));
  return groupsOf(waitingFirst, (row) => [row.taskId]).map((group) => {
    const [first] = group;
    const mapIndexes = group.map(({ mapIndex }) => mapIndex);
    return {
      name: fullName(first),
      size: group.length,
      act: () => request(MarkTask, { ...runIdsOf(first), taskId: first.taskId, mapIndexes, state }),
    };
  });
}
