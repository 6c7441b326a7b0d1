import type { PgSelectSingleStep } from "postgraphile/@dataplan/pg";
import { constant, context, type FieldArgs, lambda, sideEffect, type Step } from "postgraphile/grafast";
import { extendSchema, gql } from "postgraphile/utils";
import { refusal } from "../errors.ts";
import { type LogPage, readLog } from "../log-page.ts";
import { reserveLogPage } from "./pages.ts";
import { functionNamed, viewNamed } from "./rows.ts";

const typeDefs = gql`
  extend type Query {
    "The user whose token or session made this request."
    me: User!
    "A page of one try's log, after a line number. Unlike taskLogs, it costs the same however long the log is."
    readLog(
      dagId: String!
      runId: String!
      taskId: String!
      tryNumber: Int!
      mapIndex: Int! = -1
      afterLine: Int! = 0
      "At most 10,000."
      maxLines: Int! = 1000
    ): [LogLine!]
  }

  extend type TaskInstance {
    "What it waits for, as the query whyWaiting answers. One that isn't waiting has the one reason running or ended."
    whyWaiting: [InstanceReason!]
  }

  type LogLine {
    "Counts from 1."
    lineNumber: Int!
    loggedAt: Datetime!
    line: String!
  }
`;

export const additions = extendSchema(
  (build) => ({
    typeDefs,
    objects: {
      TaskInstance: {
        plans: {
          // As a step of PostgreSQL's, it is batched for the whole page.
          whyWaiting: ($instance: PgSelectSingleStep) =>
            functionNamed(build, "why_waiting").execute(
              ["dag_id", "run_id", "task_id", "map_index"].map((column) => ({ step: $instance.get(column) })),
            ),
        },
      },
      Query: {
        plans: {
          me() {
            const $me = viewNamed(build, "users")
              .find({ is_me: constant(true) })
              .single() as PgSelectSingleStep;
            // The login was checked in an earlier transaction, and a password change may have come between.
            sideEffect($me.get("username"), (username) => {
              if (username == null)
                throw refusal("UNAUTHENTICATED", "Your login has just ended", "Log in again.");
            });
            return $me;
          },
          readLog($root: Step, args: FieldArgs) {
            reserveLogPage($root, args);
            return lambda([context().get("caller"), args.getRaw()], ([caller, page]) =>
              readLog(caller, page as LogPage),
            );
          },
        },
      },
    },
  }),
  "MillraceAdditionsPlugin",
);
