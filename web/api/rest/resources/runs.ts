import {
  absent,
  columns,
  dictionary,
  type Fields,
  int,
  json,
  lookUp,
  maybe,
  oneOf,
  orNull,
  seconds,
  string,
  time,
} from "../layer/fields.ts";
import { z } from "@hono/zod-openapi";
import { sql } from "kysely";
import { type Resource, resource } from "../layer/resource.ts";
import { ofDag, runStates, uuidOf, versionOfRow, versionsOfRow } from "./dags.ts";

export const runTypes = ["manual", "scheduled", "backfill", "asset_triggered"] as const;

/** Airflow's, of which Millrace never has removed, scheduled or up_for_reschedule. */
export const taskStates = [
  "removed",
  "scheduled",
  "queued",
  "running",
  "success",
  "restarting",
  "failed",
  "up_for_retry",
  "up_for_reschedule",
  "upstream_failed",
  "skipped",
  "deferred",
] as const;

export const runAfter = (run: string): string =>
  `case when ${run}.run_type in ('scheduled', 'backfill') then ${run}.data_interval_end else ${run}.queued_at end`;

export const runUpdatedAt = "greatest(x.queued_at, x.start_date, x.end_date)";

export const runs = resource({
  noun: "run",
  plural: "dag_runs",
  from: "millrace.dag_runs",
  fields: {
    dag_run_id: string("x.run_id"),
    ...ofDag,
    ...columns(time, "logical_date", "queued_at"),
    ...columns(maybe(time), "start_date", "end_date", "data_interval_start", "data_interval_end"),
    duration: orNull(seconds("x.duration")),
    run_after: time(runAfter("x")),
    last_scheduling_decision: absent,
    run_type: oneOf("x.run_type", runTypes),
    state: oneOf("x.state", runStates),
    triggered_by: orNull(
      string(
        "case x.run_type when 'scheduled' then 'timetable' when 'backfill' then 'backfill' when 'asset_triggered' then 'asset' " +
          "else case x.triggered_by when 'cli' then 'cli' when 'console' then 'ui' when 'task' then 'operator' else 'rest_api' end end",
      ),
    ),
    triggering_user_name: orNull(string("x.triggering_user")),
    conf: dictionary("x.conf"),
    ...columns(maybe(string), "note", "error", "concurrency_key"),
    expected_end: orNull(time("x.expected_end")),
    dag_versions: versionsOfRow,
    bundle_version: absent,
  },
  order: "x.run_number",
  orderings: { run_id: "x.run_id", updated_at: runUpdatedAt, conf: "x.conf", duration: "x.duration" },
  runList: {
    key: "x.run_number",
    unindexed: ["run_id_pattern", "triggering_user_name_pattern", "run_after", "queued_at", "updated_at"],
  },
});

const itsRun = "millrace.dag_runs r where r.dag_id = x.dag_id and r.run_id = x.run_id";
const itsWorker = "millrace.workers w where w.worker_id = x.worker_id";
const itsInstance =
  "millrace.task_instances i where (i.dag_id, i.run_id, i.task_id, i.map_index) = (x.dag_id, x.run_id, x.task_id, x.map_index)";

export const ofRun = (value: string): string => `(select ${value} from ${itsRun})`;
const ofInstance = (value: string): string => `(select ${value} from ${itsInstance})`;

const executorOfTry = `(
  select t.executor from millrace.tasks t where (t.dag_id, t.dag_version, t.task_id) = (x.dag_id, x.dag_version, x.task_id))`;

const ofTask: Fields = {
  ...ofDag,
  task_id: string("x.task_id"),
  task_display_name: string("x.task_id"),
  map_index: int("x.map_index"),
};

/** `setting` reads a column that only the task instance has. */
const tryFields = (setting: (column: string) => string, executor: string): Fields => ({
  ...ofTask,
  dag_run_id: string("x.run_id"),
  ...columns(maybe(time), "start_date", "end_date"),
  duration: orNull(seconds("x.duration")),
  state: orNull(oneOf("x.state", taskStates)),
  try_number: int("x.try_number"),
  // Airflow's leaves out the first try.
  max_tries: int(`coalesce(${setting("max_tries")} - 1, 0)`),
  hostname: lookUp(string("w.hostname"), itsWorker),
  pid: lookUp(int("w.pid"), itsWorker),
  pool: string("coalesce(x.pool, 'default_pool')"),
  pool_slots: int(`coalesce(${setting("pool_slots")}, 1)`),
  queue: orNull(string(setting("queue"))),
  priority_weight: orNull(int(setting("priority_weight"))),
  operator: orNull(string(setting("operator"))),
  operator_name: orNull(string(setting("operator"))),
  unixname: absent,
  queued_when: absent,
  scheduled_when: absent,
  // As in Airflow, the default one is null.
  executor: orNull(string(`nullif(${executor}, 'local')`)),
  executor_config: string("'{}'::text"),
  dag_version: versionOfRow,
  error: orNull(string("x.error")),
});

export const instances = resource({
  noun: "task instance",
  plural: "task_instances",
  from: "millrace.task_instances",
  fields: {
    id: uuidOf("x.dag_id", "x.run_id", "x.task_id", "x.map_index"),
    ...tryFields((column) => `x.${column}`, "x.executor"),
    logical_date: time("x.logical_date"),
    run_after: time(ofRun(runAfter("r"))),
    note: orNull(string("x.note")),
    rendered_map_index: orNull(string("nullif(x.map_index, -1)::text")),
    rendered_fields: dictionary("coalesce(x.rendered_fields, '{}')"),
    trigger: absent,
    triggerer_job: absent,
  },
  order: "x.map_index, x.logical_date, x.dag_id, x.run_id, x.task_id",
  orderings: {
    id: "x.logical_date",
    duration: "x.duration",
    rendered_map_index: "x.map_index",
    data_interval_start: ofRun("r.data_interval_start"),
    data_interval_end: ofRun("r.data_interval_end"),
  },
  // As runs_by_task_duration() expects.
  tieBreakers: { duration: "x.run_number" },
});

export const instancesOfRuns: Resource = {
  ...instances,
  taskHistory: {
    foremost: "x.map_index = -1",
    tally: {
      from: "millrace.task_instance_counts",
      parameters: ["dag_id", "dag_ids", "task_id", "task_ids", "task_display_name_pattern", "state"],
    },
    ownColumns: ["start_date", "end_date", "duration"],
    leading(dagId, orderBy, rows) {
      if (!/^-?duration$/.test(orderBy.join())) return undefined;
      return sql`x.run_number = any (array(
        select millrace.runs_by_task_duration(d.dag_id, ${rows}, ${orderBy[0] === "-duration"})
        from millrace.dags d where d.dag_id = ${dagId}))`;
    },
  },
};

export const tries = resource({
  noun: "try",
  plural: "task_instances",
  from: "millrace.task_tries",
  fields: tryFields((column) => ofInstance(`i.${column}`), executorOfTry),
  order: "x.try_number, x.map_index",
});

const xcomFields: Fields = {
  key: string("x.key"),
  ...ofTask,
  run_id: string("x.run_id"),
  timestamp: time(`coalesce(${ofInstance("coalesce(i.end_date, i.start_date)")}, ${ofRun("r.queued_at")})`),
  logical_date: time("x.logical_date"),
  run_after: time(ofRun(runAfter("r"))),
};

export const xcoms = resource({
  noun: "XCom entry",
  plural: "xcom_entries",
  from: "millrace.xcoms",
  fields: xcomFields,
  order: "x.dag_id, x.task_id, x.run_id, x.map_index, x.key",
});

export const xcomValues = resource({
  ...xcoms,
  noun: "XCom",
  fields: { ...xcomFields, value: json("x.value", z.unknown()) },
});
export const xcomTexts = resource({
  ...xcoms,
  noun: "XCom",
  fields: { ...xcomFields, value: orNull(string("x.value #>> '{}'")) },
});
