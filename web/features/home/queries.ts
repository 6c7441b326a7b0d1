import { graphql } from "@/data/graphql.ts";

export const Activity = graphql(`
  query Activity($since: Datetime!) {
    failed: dagRuns(
      first: 8
      orderBy: [END_DATE_DESC]
      filter: { state: { equalTo: "failed" }, endDate: { greaterThan: $since } }
    ) {
      totalCount
      nodes {
        dagId
        runId
        endDate
        error
        dag {
          runs(first: 1, filter: { state: { in: ["success", "failed"] } }) {
            nodes {
              state
            }
          }
        }
        taskInstances(first: 1, orderBy: [END_DATE_ASC], filter: { state: { equalTo: "failed" } }) {
          totalCount
          nodes {
            dagId
            runId
            taskId
            mapIndex
            tryNumber
            error
          }
        }
      }
    }
    late: slaMisses(first: 5, orderBy: [DEADLINE_DESC], filter: { deadline: { greaterThan: $since } }) {
      totalCount
      nodes {
        dagId
        runId
        taskId
        deadline
        run {
          state
        }
      }
    }
    lateRuns(
      first: 6
      orderBy: [IS_OPEN_DESC, DEADLINE_DESC]
      filter: { or: [{ isOpen: { equalTo: true } }, { deadline: { greaterThan: $since } }] }
    ) {
      totalCount
      nodes {
        dagId
        runId
        kind
        deadline
        isOpen
        outcome
        hasRun
      }
    }
    running: dagRuns(first: 6, orderBy: [START_DATE_ASC], filter: { state: { equalTo: "running" } }) {
      totalCount
      nodes {
        dagId
        runId
        startDate
        expectedEnd
        taskInstances(first: 3, filter: { state: { equalTo: "running" } }) {
          nodes {
            taskId
          }
        }
      }
    }
    waiting: dagRuns(
      first: 6
      orderBy: [QUEUED_AT_ASC]
      filter: {
        state: { in: ["queued", "running"] }
        or: [
          { state: { equalTo: "queued" } }
          { taskInstances: { some: { state: { in: ["queued", "deferred", "up_for_retry"] } } } }
        ]
      }
    ) {
      totalCount
      nodes {
        dagId
        runId
        queuedAt
        dag {
          isPaused
        }
        taskInstances(first: 1, filter: { state: { in: ["queued", "deferred", "up_for_retry"] } }) {
          nodes {
            dagId
            runId
            taskId
            mapIndex
            state
          }
        }
      }
    }
    importErrors(first: 5) {
      totalCount
      nodes {
        filename
        sourceFilename
        line
        message
      }
    }
  }
`);

export const Health = graphql(`
  query Health {
    workers(first: 1000, filter: { isFresh: { equalTo: true } }) {
      nodes {
        role
        slots
        runningTasks
      }
    }
    health(
      first: 6
      orderBy: [STOPS_WORK_DESC, PROBLEM_ASC]
      filter: { problem: { notEqualTo: "import_error" } }
    ) {
      totalCount
      nodes {
        problem
        subject
        detail
        remedy
        stopsWork
      }
    }
  }
`);
