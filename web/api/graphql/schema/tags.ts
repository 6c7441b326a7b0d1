/** What the catalogue can't say of views and functions. One that isn't listed here still gets its field. */

export interface ViewTags {
  /** The name of one row, where dropping the view's plural doesn't give it. */
  row?: string;
  /** Gives the view a look-up by these columns, and cursors that stay put when rows come and go. */
  key?: string;
  order?: string[];
  notNull?: string;
  /** By the field that leads to the parent. */
  parents?: Record<string, Parent>;
}

export interface Parent {
  view: string;
  /** This view's columns, where they aren't named as the parent's are. */
  from?: string;
  /** The parent's columns, if not its key. */
  to?: string;
  /** The parent's field that leads back here. */
  back?: string;
  /** Only the way back is a field. */
  isOneWay?: true;
}

export interface FunctionTags {
  /** The mutation returns this view's row, whose key is among the arguments. */
  returns?: string;
  /** The column of that key which the function itself returns. */
  resultIs?: string;
  /** Parameters that have no default, yet accept null. */
  nullable?: string[];
  /** It has a hand-written field instead. */
  isHidden?: true;
}

const run = "dag_id,run_id";
const instance = `${run},task_id,map_index`;
const version = "dag_id,dag_version";

const dag = (back?: string): Parent => ({ view: "dags", back });
const dagRun = (back?: string): Parent => ({ view: "dag_runs", back });
const currentIn = (back: string): Parent => ({ view: "dags", to: version, back, isOneWay: true });

export const views: Record<string, ViewTags> = {
  dags: {
    key: "dag_id",
    notNull: "is_paused,tags,is_removed,dag_version,has_import_error,created_at,changed_at",
    parents: {
      version: { view: "dag_versions" },
      importError: { view: "import_errors", back: "dags" },
      lastRun: { view: "dag_runs", from: "dag_id,last_run_id" },
    },
  },
  dag_versions: {
    key: version,
    order: ["DAG_VERSION_DESC"],
    notNull: "is_current,created_at",
    parents: { dag: dag("versions") },
  },
  dag_sources: {
    key: `${version},filename`,
    notNull: "is_current,kind,bytes",
    parents: { version: { view: "dag_versions", back: "sources" }, current: currentIn("sources") },
  },
  tasks: {
    key: `${version},task_id`,
    order: ["POSITION_ASC"],
    notNull: "is_current,position,operator,trigger_rule,is_mapped,is_setup,is_teardown",
    parents: { dag: dag(), version: { view: "dag_versions", back: "tasks" }, current: currentIn("tasks") },
  },
  task_edges: {
    row: "task_dependency",
    key: `${version},upstream_task_id,downstream_task_id`,
    notNull: "is_current",
    parents: {
      version: { view: "dag_versions", back: "taskEdges" },
      current: currentIn("taskEdges"),
      upstreamTask: { view: "tasks", from: `${version},upstream_task_id`, back: "downstreamEdges" },
      downstreamTask: { view: "tasks", from: `${version},downstream_task_id`, back: "upstreamEdges" },
    },
  },
  dag_dependencies: { row: "dag_dependency", key: "upstream_dag_id,downstream_dag_id,kind,task_id" },
  import_errors: { key: "filename", notNull: "message,reported_at" },

  dag_runs: {
    key: run,
    order: ["LOGICAL_DATE_DESC", "RUN_NUMBER_DESC"],
    notNull: "run_type,state,logical_date,conf,queued_at,unfinished_tasks,run_number",
    parents: {
      dag: dag("runs"),
      version: { view: "dag_versions", back: "runs" },
      backfill: { view: "backfills", to: "dag_id,backfill_id", back: "runs" },
    },
  },
  task_instances: {
    key: instance,
    notNull: "try_number,logical_date,run_number,run_state",
    parents: { dag: dag("taskInstances"), run: dagRun("taskInstances"), worker: { view: "workers" } },
  },
  task_instance_counts: {
    order: ["DAG_ID_ASC", "TASK_ID_ASC", "STATE_ASC"],
    notNull: "dag_id,task_id,count",
  },
  task_tries: {
    key: `${instance},try_number`,
    notNull: "state,log_lines,run_number",
    parents: {
      taskInstance: { view: "task_instances", back: "tries" },
      task: { view: "tasks" },
      worker: { view: "workers" },
    },
  },
  task_logs: {
    key: `${instance},try_number,line_number`,
    notNull: "logged_at,line",
    parents: {
      taskInstance: { view: "task_instances", back: "logs" },
      try: { view: "task_tries", back: "logs" },
    },
  },
  xcoms: {
    key: `${instance},key`,
    notNull: "logical_date,run_number",
    parents: { run: dagRun("xcoms"), taskInstance: { view: "task_instances", back: "xcoms" } },
  },
  callbacks: {
    key: "callback_id",
    notNull: `${run},event,state,tries`,
    parents: { run: dagRun("callbacks") },
  },
  callback_logs: {
    key: "callback_id,try_number,line_number",
    notNull: `${run},logged_at,line`,
    parents: { callback: { view: "callbacks", back: "logs" } },
  },
  sla_misses: { key: `${run},task_id`, notNull: "deadline", parents: { run: dagRun("slaMisses") } },

  holds: {
    order: ["PLACED_AT_DESC"],
    notNull: "dag_id,task_id,action,placed_at",
    parents: {
      dag: dag("holds"),
      run: dagRun("holds"),
      upcomingRun: { view: "upcoming_runs", back: "holds" },
    },
  },
  approvals: {
    key: `${instance},try_number`,
    order: ["REQUESTED_AT_DESC"],
    notNull: "state,role,subject,form,requested_at,may_decide,on_reject",
    parents: {
      dag: dag("approvals"),
      run: dagRun("approvals"),
      taskInstance: { view: "task_instances", back: "approvals" },
    },
  },
  late_runs: {
    key: `${run},kind`,
    order: ["RAISED_AT_DESC"],
    notNull: "deadline,raised_at,message,is_open,has_run",
    parents: { dag: dag("lateRuns"), run: dagRun("lateAlarms") },
  },

  calendars: { key: "name", notNull: "weekend,holidays,dag_ids,changed_at" },
  calendar_days: {
    key: "calendar,day",
    notNull: "is_business_day",
    parents: { listedIn: { view: "calendars", from: "calendar", back: "days", isOneWay: true } },
  },
  upcoming_runs: {
    key: run,
    order: ["RUN_AT_ASC"],
    notNull: "logical_date,run_at,original_run_at,state",
    parents: { dag: dag("upcomingRuns") },
  },
  missed_intervals: {
    key: "dag_id,logical_date",
    notNull: "reason",
    parents: { dag: dag("missedIntervals") },
  },
  schedule_errors: { key: "dag_id,stage", notNull: "message", parents: { dag: dag("scheduleErrors") } },
  backfills: {
    key: "backfill_id",
    order: ["BACKFILL_ID_DESC"],
    notNull: "dag_id,state,from_date,to_date,total,pending,queued,running,succeeded,failed,kept,created_at",
    parents: { dag: dag("backfills") },
  },
  backfill_runs: {
    key: "backfill_id,position",
    notNull: "dag_id,logical_date",
    parents: { backfill: { view: "backfills", back: "intervals" }, run: dagRun() },
  },

  assets: { key: "uri", notNull: "producing_dags,consuming_dags" },
  asset_events: {
    key: "event_id",
    order: ["EVENT_ID_DESC"],
    notNull: "uri,emitted_at",
    parents: {
      asset: { view: "assets", back: "events" },
      sourceRun: { view: "dag_runs", from: "source_dag_id,source_run_id", back: "assetEvents" },
    },
  },
  asset_triggers: {
    key: "dag_id,event_id",
    notNull: "uri,emitted_at",
    parents: {
      dag: dag("assetTriggers"),
      run: dagRun("assetTriggers"),
      event: { view: "asset_events", back: "triggers" },
    },
  },

  pools: { key: "name", notNull: "running_slots,queued_slots" },
  variables: { key: "key", notNull: "is_secret" },
  connections: { key: "conn_id", notNull: "conn_type,has_password" },
  storage: { row: "table_size", key: "table_name", order: ["BYTES_DESC"], notNull: "holds,size,bytes" },
  workers: { key: "worker_id", order: ["WORKER_ID_DESC"], notNull: "role,state,hostname,running_tasks" },
  health: { row: "health_problem", order: ["PROBLEM_ASC", "SUBJECT_ASC"], notNull: "problem" },
  audit_log: {
    row: "audit_entry",
    key: "audit_id",
    order: ["AUDIT_ID_DESC"],
    notNull: "logged_at,door,action",
    parents: { dag: dag("auditLog") },
  },

  users: { key: "username", notNull: "is_active,roles,has_password,created_at,is_me" },
  tokens: {
    key: "token_id",
    notNull: "username,kind,created_at",
    parents: { user: { view: "users", back: "tokens" } },
  },
  roles: { key: "role", notNull: "is_built_in" },
  role_permissions: {
    order: ["ROLE_ASC", "PERMISSION_ASC", "DAG_ID_ASC", "TAG_ASC"],
    notNull: "role,permission",
    parents: { grantee: { view: "roles", back: "permissions" } },
  },
  permissions: { key: "permission", notNull: "is_per_dag,description" },
  my_permissions: { order: ["PERMISSION_ASC", "DAG_ID_ASC"], notNull: "permission" },
};

export const functions: Record<string, FunctionTags> = {
  pause_dag: { returns: "dags" },
  unpause_dag: { returns: "dags" },
  trigger_dag: { returns: "dag_runs", resultIs: "run_id" },
  cancel_run: { returns: "dag_runs" },
  mark_run: { returns: "dag_runs" },
  set_note: { returns: "dag_runs", nullable: ["note"] },
  clear_range: { nullable: ["from_date", "to_date"] },
  hold_task: { nullable: ["run_id"] },
  skip_task: { nullable: ["run_id"] },
  release_task: { nullable: ["run_id"] },
  skip_run: { returns: "upcoming_runs" },
  move_run: { returns: "upcoming_runs" },
  restore_run: { returns: "upcoming_runs" },
  set_calendar: { returns: "calendars" },
  set_calendar_day: { returns: "calendar_days" },
  read_log: { isHidden: true },
  read_metrics: { isHidden: true },
  runs_by_task_duration: { isHidden: true },
  backfill: { returns: "backfills", resultIs: "backfill_id" },
  pause_backfill: { returns: "backfills" },
  unpause_backfill: { returns: "backfills" },
  cancel_backfill: { returns: "backfills" },
  emit_asset_event: { returns: "asset_events", resultIs: "event_id" },
  set_pool: { returns: "pools", nullable: ["slots"] },
  set_pool_rate: { returns: "pools", nullable: ["starts"] },
  describe_variable: { returns: "variables" },
  set_variable: { isHidden: true },
  set_connection: { isHidden: true },
  set_sealed_variable: { isHidden: true },
  set_sealed_connection: { isHidden: true },
  sealing_brief: { isHidden: true },
  drain_worker: { returns: "workers" },
  create_user: { returns: "users" },
  update_user: { returns: "users" },
  grant_role: { returns: "users" },
  revoke_role: { returns: "users" },
  link_login: { returns: "users", nullable: ["database_login"] },
  set_password: { nullable: ["password"] },
  create_role: { returns: "roles" },
  grant_permission: { returns: "roles" },
  revoke_permission: { returns: "roles" },
};
