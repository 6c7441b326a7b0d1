import { each, get, type Step } from "postgraphile/grafast";
import { extendSchema, gql } from "postgraphile/utils";
import type { Caller } from "../caller.ts";
import { rowOf } from "../schema/rows.ts";
import { instanceChanges, logLines, runChanges } from "./feeds.ts";

const typeDefs = gql`
  extend type Subscription {
    "Runs that were created or changed state, in one DAG or in all that you may see."
    runsChanged(dagId: String): RunsChanged!
    "The task instances of a run: all of them at first, and then those that change."
    taskInstancesChanged(dagId: String!, runId: String!): TaskInstancesChanged!
    "The lines of one try's log after afterLine, as they are written. It completes when the try has ended."
    logTail(
      dagId: String!
      runId: String!
      taskId: String!
      tryNumber: Int!
      mapIndex: Int! = -1
      afterLine: Int! = 0
    ): [LogLine!]!
  }

  type RunsChanged {
    "As they are now. Null for one that was deleted just then."
    runs: [DagRun]!
    "Changes may have been missed, so load your lists again. The first event always says so."
    refetch: Boolean!
  }

  type TaskInstancesChanged {
    "As they are now. Null for one that was removed just then."
    changed: [TaskInstance]!
    "Those that no longer exist, such as a mapped task's placeholder once its items are known."
    removed: [RemovedTaskInstance!]!
  }

  type RemovedTaskInstance {
    taskId: String!
    mapIndex: Int!
  }
`;

type Feed = (caller: Caller, args: never) => AsyncGenerator;

/** Where each field's events come from. Each is answered with the root value `{ event }`. */
export const feeds: Record<string, Feed> = {
  runsChanged: runChanges,
  taskInstancesChanged: instanceChanges,
  logTail: logLines,
};

export const subscriptions = extendSchema((build) => {
  const rowsOf = (view: string, field: string) => ($event: Step) =>
    each(get($event, field) as Step<object[]>, ($key) =>
      rowOf(build, view, (column) => get($key, build.inflection.camelCase(column) as never)),
    );
  return {
    typeDefs,
    objects: {
      Subscription: {
        plans: Object.fromEntries(
          Object.keys(feeds).map((name) => [name, { plan: ($root: Step) => get($root, "event") }]),
        ),
      },
      RunsChanged: { plans: { runs: rowsOf("dag_runs", "runs") } },
      TaskInstancesChanged: { plans: { changed: rowsOf("task_instances", "changed") } },
    },
  };
}, "MillraceSubscriptionsPlugin");
