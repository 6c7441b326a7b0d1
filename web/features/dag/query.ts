import { graphql, type ResultOf } from "@/data/graphql.ts";

export const DagQuery = graphql(`
  query Dag($dagId: String!) {
    dag(dagId: $dagId) {
      dagId
      description
      isPaused
      isRemoved
      tags
      owner
      schedule
      timezone
      nextRunAt
      dagVersion
      filename
      params
      startDate
      endDate
      catchup
      maxActiveRuns
      maxActiveTasks
      overlap
      concurrencyKey
      maxRunsPerKey
      late
      runTimeout
      createdAt
      changedAt
      importError {
        filename
        message
        line
      }
      scheduleErrors {
        nodes {
          stage
          message
        }
      }
      holds(first: 1, filter: { action: { notEqualTo: "pass" } }) {
        totalCount
      }
      runs(first: 1) {
        nodes {
          runId
          state
          queuedAt
          startDate
          dagVersion
        }
      }
    }
  }
`);

export type Dag = NonNullable<ResultOf<typeof DagQuery>["dag"]>;
