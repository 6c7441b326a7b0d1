import { graphql, type ResultOf } from "@/data/graphql.ts";

export const RunQuery = graphql(`
  query Run($dagId: String!, $runId: String!) {
    dagRun(dagId: $dagId, runId: $runId) {
      dagId
      runId
      runType
      state
      logicalDate
      dataIntervalStart
      dataIntervalEnd
      queuedAt
      startDate
      endDate
      duration
      expectedEnd
      concurrencyKey
      dagVersion
      backfillId
      triggeredBy
      triggeringUser
      conf
      note
      error
      dag {
        dagVersion
        isPaused
      }
      lateAlarms(first: 3, orderBy: DEADLINE_ASC) {
        nodes {
          kind
          deadline
          isOpen
        }
      }
      failures: taskInstances(filter: { state: { equalTo: "failed" } }, orderBy: END_DATE_ASC, first: 3) {
        totalCount
        nodes {
          taskId
          mapIndex
          state
          error
        }
      }
    }
  }
`);

export type Run = NonNullable<ResultOf<typeof RunQuery>["dagRun"]>;
