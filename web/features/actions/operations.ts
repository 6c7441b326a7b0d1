import { graphql } from "@/data/graphql.ts";
import type { InstanceIds, RunIds } from "@/ui/paths.ts";

export type MarkState = "success" | "failed" | "skipped";

export const ClearTasks = graphql(`
  mutation ClearTasks(
    $dagId: String!
    $runId: String!
    $taskIds: [String]
    $mapIndexes: [Int]
    $downstream: Boolean = true
    $upstream: Boolean = false
    $onlyFailed: Boolean = false
    $useLatestVersion: Boolean = false
    $dryRun: Boolean = false
  ) {
    touched: clearTasks(
      dagId: $dagId
      runId: $runId
      taskIds: $taskIds
      mapIndexes: $mapIndexes
      downstream: $downstream
      upstream: $upstream
      onlyFailed: $onlyFailed
      useLatestVersion: $useLatestVersion
      dryRun: $dryRun
    ) {
      taskId
      mapIndex
      state
    }
  }
`);

export const MarkTask = graphql(`
  mutation MarkTask(
    $dagId: String!
    $runId: String!
    $taskId: String!
    $state: String!
    $mapIndexes: [Int]
    $downstream: Boolean = false
    $upstream: Boolean = false
    $dryRun: Boolean = false
  ) {
    touched: markTask(
      dagId: $dagId
      runId: $runId
      taskId: $taskId
      state: $state
      mapIndexes: $mapIndexes
      downstream: $downstream
      upstream: $upstream
      dryRun: $dryRun
    ) {
      taskId
      mapIndex
      state
    }
  }
`);

export const MarkRun = graphql(`
  mutation MarkRun($dagId: String!, $runId: String!, $state: String!) {
    markRun(dagId: $dagId, runId: $runId, state: $state) {
      state
    }
  }
`);

export const CancelRun = graphql(`
  mutation CancelRun($dagId: String!, $runId: String!) {
    cancelRun(dagId: $dagId, runId: $runId) {
      state
    }
  }
`);

export const DeleteRun = graphql(`
  mutation DeleteRun($dagId: String!, $runId: String!) {
    deleteRun(dagId: $dagId, runId: $runId)
  }
`);

export function runIdsOf({ dagId, runId }: RunIds): RunIds {
  return { dagId, runId };
}

/** A mapped task without an index stands for all its items. */
export function itemsOf({ mapIndex }: InstanceIds): number[] | undefined {
  return mapIndex < 0 ? undefined : [mapIndex];
}

/** The arguments that have ClearTasks start from a task, or take a whole run. */
export function clearScope(
  target: RunIds | InstanceIds,
): RunIds & { taskIds?: string[]; mapIndexes?: number[] } {
  const task = "taskId" in target && { taskIds: [target.taskId], mapIndexes: itemsOf(target) };
  return { ...runIdsOf(target), ...task };
}

export function nameOf(target: RunIds | { taskId: string | null; mapIndex: number | null }): string {
  if (!("taskId" in target)) return target.runId;
  return `${target.taskId}${(target.mapIndex ?? -1) < 0 ? "" : ` [${target.mapIndex}]`}`;
}

export const endStates = ["success", "failed", "upstream_failed", "skipped"];

export function hasEnded(state: string | null): boolean {
  return endStates.includes(state ?? "");
}

export function hasRunEnded({ state }: { state: string | null }): boolean {
  return state === "success" || state === "failed";
}
