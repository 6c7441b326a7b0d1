import { graphql } from "@/data/graphql.ts";
import { allPages, request } from "@/data/request.ts";
import type { InstanceIds } from "@/ui/paths.ts";
import { ClearTasks, itemsOf, runIdsOf } from "./operations.ts";

const FailedItems = graphql(`
  query FailedItems($dagId: String!, $runId: String!, $taskId: String!, $items: [Int!], $after: Cursor) {
    dagRun(dagId: $dagId, runId: $runId) {
      taskInstances(
        first: 1000
        after: $after
        filter: { taskId: { equalTo: $taskId }, mapIndex: { in: $items }, state: { equalTo: "failed" } }
      ) {
        nodes {
          mapIndex
        }
        pageInfo {
          hasNextPage
          endCursor
        }
      }
    }
  }
`);

/**
 * Clears what has failed of a task, with all that comes after it. Items that succeeded are left alone, and so is a
 * task that someone else has just rerun.
 */
export async function rerunFailed(target: InstanceIds, useLatestVersion: boolean): Promise<void> {
  const run = runIdsOf(target);
  const { taskId } = target;
  const failed = await allPages(async (after) => {
    const { dagRun } = await request(FailedItems, { ...run, taskId, items: itemsOf(target), after });
    return dagRun?.taskInstances ?? null;
  });
  const mapIndexes = failed.map(({ mapIndex }) => mapIndex);
  if (failed.length > 0)
    await request(ClearTasks, { ...run, taskIds: [taskId], mapIndexes, useLatestVersion });
}
