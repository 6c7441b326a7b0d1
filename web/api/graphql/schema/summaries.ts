import { sql } from "kysely";
import { DateTime } from "luxon";
import { context, type FieldArgs, lambda, type Step } from "postgraphile/grafast";
import { extendSchema, gql } from "postgraphile/utils";
import type { Db } from "../../../../db/client/connect.ts";
import { refusal } from "../errors.ts";
import { overLimit } from "../limits.ts";

const mostRuns = 100;
const mostDays = 1000;

const typeDefs = gql`
  extend type Query {
    "The task instances of up to 100 runs, gathered by run and state. It is far quicker than listing them."
    taskStates(dagId: String!, runIds: [String!]!): [TasksInState!]
    "Every dependency of a version at once, each as [upstreamTaskId, downstreamTaskId, label]."
    taskEdgeList(dagId: String!, dagVersion: Int!): JSON
    "How many of a DAG's runs have their logical date on each day, in an IANA time zone. Both bounds are included."
    runsPerDay(dagId: String!, from: Datetime!, to: Datetime!, timezone: String! = "UTC"): [RunsOnDay!]
  }

  type TasksInState {
    runId: String!
    state: String
    "The ids of the tasks that are not mapped, or not yet."
    taskIds: JSON!
    "For each mapped task: [taskId, how many of its items are in this state, the map index of the first]."
    mapped: JSON!
  }

  type RunsOnDay {
    "As 2031-01-31."
    day: String!
    state: String!
    count: Int!
  }
`;

async function taskStates(db: Db, { dagId, runIds }: { dagId: string; runIds: string[] }): Promise<unknown> {
  if (runIds.length > mostRuns)
    throw overLimit(`${runIds.length} runs are too many`, mostRuns, "Ask in several requests.");
  const { rows } = await sql`
    select run_id as "runId", state,
      coalesce(json_agg(task_id) filter (where first_index < 0), '[]') as "taskIds",
      coalesce(json_agg(json_build_array(task_id, items, first_index)) filter (where first_index >= 0), '[]') as mapped
    from (
      select run_id, state, task_id, count(*) as items, min(map_index) as first_index
      from millrace.task_instances where dag_id = ${dagId} and run_id = any (${runIds})
      group by run_id, state, task_id
    ) tasks
    group by run_id, state`.execute(db);
  return rows;
}

async function taskEdgeList(db: Db, version: { dagId: string; dagVersion: number }): Promise<unknown> {
  const { rows } = await sql<{ edges: unknown }>`
    select coalesce(json_agg(
      json_build_array(upstream_task_id, downstream_task_id, label) order by upstream_task_id, downstream_task_id
    ), '[]') as edges
    from millrace.task_edges where dag_id = ${version.dagId} and dag_version = ${version.dagVersion}`.execute(
    db,
  );
  return rows[0]?.edges;
}

type Period = Record<"dagId" | "from" | "to" | "timezone", string>;

async function runsPerDay(db: Db, { dagId, from, to, timezone }: Period): Promise<unknown> {
  const [first, last] = [from, to].map((text) => DateTime.fromISO(text, { zone: "UTC" }).setZone(timezone));
  if (!first?.isValid || !last?.isValid)
    throw refusal(
      "BAD_USER_INPUT",
      `${JSON.stringify(timezone)} is not a time zone`,
      "Write it as Asia/Tokyo.",
    );
  const count = Math.floor(last.diff(first, "days").days) + 2;
  if (count > mostDays + 2)
    throw overLimit("The period has too many days", mostDays, "Ask in several requests.");
  // Worked out here, since PostgreSQL may lack the older zone names that browsers give, such as Asia/Calcutta.
  const days = Array.from({ length: Math.max(count, 0) }, (_, n) => first.plus({ days: n }).startOf("day"));
  const { rows } = await sql<{ position: number }>`
    select width_bucket(logical_date, ${days.map((day) => day.toJSDate())}::timestamptz[]) as position,
      state, count(*)::integer as count
    from millrace.dag_runs
    where dag_id = ${dagId} and logical_date between ${first.toJSDate()} and ${last.toJSDate()}
    group by 1, 2 order by 1, 2`.execute(db);
  return rows.map((row) => ({ ...row, day: days[row.position - 1]?.toISODate() }));
}

function asCaller<Args>(read: (db: Db, args: Args) => Promise<unknown>) {
  return (_root: Step, args: FieldArgs): Step =>
    lambda([context().get("caller"), args.getRaw()], ([caller, given]) =>
      caller.act((db) => read(db, given as Args)),
    );
}

/** Whole-DAG overviews that would take hundreds of pages as lists. They read the same views, as the caller. */
export const summaries = extendSchema(
  () => ({
    typeDefs,
    objects: {
      Query: {
        plans: {
          taskStates: asCaller(taskStates),
          taskEdgeList: asCaller(taskEdgeList),
          runsPerDay: asCaller(runsPerDay),
        },
      },
    },
  }),
  "MillraceSummariesPlugin",
);
