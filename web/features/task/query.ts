import { graphql, type ResultOf } from "@/data/graphql.ts";
import { Request } from "../approvals/query.ts";

export const TaskPageQuery = graphql(
  `
    query TaskPage($dagId: String!, $runId: String!, $taskId: String!, $mapIndex: Int!) {
      dagRun(dagId: $dagId, runId: $runId) {
        dagVersion
        logicalDate
        dataIntervalStart
        dataIntervalEnd
        dag {
          dagVersion
        }
        anyItem: taskInstances(first: 1, filter: { taskId: { equalTo: $taskId } }) {
          nodes {
            mapIndex
          }
        }
        callbacks(first: 1, filter: { taskId: { equalTo: $taskId }, mapIndex: { equalTo: $mapIndex } }) {
          nodes {
            callbackId
          }
        }
      }
      taskInstance(dagId: $dagId, runId: $runId, taskId: $taskId, mapIndex: $mapIndex) {
        state
        tryNumber
        maxTries
        operator
        startDate
        endDate
        duration
        wakesAt
        error
        note
        approvals(first: 20, orderBy: TRY_NUMBER_DESC) {
          nodes {
            ...Request
          }
        }
        tries(first: 1000, orderBy: TRY_NUMBER_DESC) {
          nodes {
            tryNumber
            state
            error
            startDate
            endDate
            duration
            hostname
            dagVersion
            logLines
          }
        }
      }
    }
  `,
  [Request],
);

export const Definition = graphql(`
  query TaskDefinition($dagId: String!, $dagVersion: Int!, $taskId: String!) {
    task(dagId: $dagId, dagVersion: $dagVersion, taskId: $taskId) {
      operator
      owner
      triggerRule
      retries
      retryDelay
      executionTimeout
      sla
      pool
      poolSlots
      otherLimits
      lostWorkerRetries
      maxActiveTisPerDag
      maxActiveTisPerDagrun
      queue
      priorityWeight
      outlets
      docs
      upstreamEdges(first: 1000) {
        nodes {
          upstreamTaskId
        }
      }
      downstreamEdges(first: 1000) {
        nodes {
          downstreamTaskId
        }
      }
    }
  }
`);

type Result = ResultOf<typeof TaskPageQuery>;
export type Run = NonNullable<Result["dagRun"]>;
export type Instance = NonNullable<Result["taskInstance"]>;
export type Try = Instance["tries"]["nodes"][number];
export type Task = NonNullable<ResultOf<typeof Definition>["task"]>;

export function hasNewerCode(run: Run): boolean {
  return run.dag !== null && run.dagVersion !== run.dag.dagVersion;
}
