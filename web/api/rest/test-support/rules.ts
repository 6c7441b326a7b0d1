export const callers = ["anonymous", "limited", "viewer", "user", "op", "admin"] as const;
export type Caller = (typeof callers)[number];

/** A call that works. DAG stands for a DAG of the two teams, and UPCOMING for a planned run of its desk. */
export interface Sample {
  params?: Record<string, string>;
  query?: string;
  body?: Record<string, unknown>;
}

const dates = { dag_id: "DAG", from_date: "2024-03-01", to_date: "2024-03-02" };
const failed = { body: { new_state: "failed" } };
const extraRun = { params: { dag_run_id: "DAG_extra" } };
const desk = (task: string, body?: Sample["body"]): Sample => ({
  params: { dag_id: "DAG_desk", dag_run_id: "DAG_open", task_id: `DAG_${task}` },
  body,
});
const upcoming = (body?: Sample["body"]): Sample => ({
  params: { dag_id: "DAG_desk", dag_run_id: "UPCOMING" },
  body,
});
const bulk = (entity: object) => ({ body: { actions: [{ action: "create", entities: [entity] }] } });
const forAll = (least: Caller, ids: string) =>
  Object.fromEntries(ids.split(/\s+/).map((id) => [id, [least]]));

/** For each route, the least caller who may use it. They are tried in this order, so deletions come last. */
export const rules = {
  ...forAll("anonymous", "get_health get_version"),
  ...forAll(
    "limited",
    `get_dags get_dag get_dag_details get_tasks get_task get_dag_versions get_dag_version get_dag_tags get_dag_stats
    get_dag_source get_dag_runs get_dag_run wait_dag_run_until_finished get_upstream_asset_events get_log
    get_xcom_entries get_xcom_entry get_task_instances get_task_instance get_mapped_task_instances
    get_task_instance_tries get_task_instance_try_details get_mapped_task_instance get_mapped_task_instance_tries
    get_mapped_task_instance_try_details get_upcoming_runs get_missed_intervals get_schedule_errors list_backfills
    get_backfill get_backfill_runs get_assets get_asset get_asset_events get_asset_queued_events
    get_dag_asset_queued_events get_import_errors get_callbacks get_callback_logs get_sla_misses get_me get_users
    get_tokens get_permissions get_roles get_holds get_approvals get_late_runs get_calendars get_calendar
    get_calendar_days`,
  ),
  ...forAll("viewer", "get_import_error get_pools get_pool get_problems get_storage get_jobs get_workers"),
  ...forAll("op", "get_variables get_variable get_connections get_connection"),
  ...forAll("admin", "get_event_logs get_event_log get_user get_role"),
  get_list_dag_runs_batch: ["limited", { body: {} }],
  get_task_instances_batch: ["limited", { body: {} }],
  post_token: ["limited", { body: { name: "another" } }],
  get_waiting_reasons: ["limited", desk("then1")],
  get_task_instance_dependencies: ["limited", desk("then1")],
  get_task_instance_dependencies_by_map_index: ["limited", desk("then1")],
  get_hitl_details: ["limited", desk("ask1")],
  get_hitl_detail: ["limited", desk("ask1")],
  is_business_day: ["limited", { query: "day=2024-01-01" }],
  add_business_days: ["limited", { query: "day=2024-01-01&days=1" }],

  hold_task_instance: ["user", desk("then2", {})],
  skip_task_instance: ["user", desk("then2", {})],
  release_task_instance: ["user", desk("then2", {})],
  hold_task: ["user", desk("then3", {})],
  skip_task: ["user", desk("then3", {})],
  release_task: ["user", desk("then3", {})],
  approve: ["user", desk("ask1", {})],
  reject: ["user", desk("ask2", {})],
  update_hitl_detail: ["user", desk("ask3", { chosen_options: ["Approve"] })],
  skip_run: ["user", upcoming({})],
  move_run: ["user", upcoming({ run_at: "2199-01-01" })],
  restore_run: ["user", upcoming()],
  plan_ahead: ["user", upcoming({ until: new Date(Date.now() + 400 * 86_400_000).toISOString() })],

  create_xcom_entry: ["user", { body: { key: "another", value: 1 } }],
  update_xcom_entry: ["user", { body: { value: 2 } }],
  create_asset_event: ["user", { body: { uri: "s3://DAG/elsewhere" } }],
  patch_dags: ["user", { query: "dag_id_pattern=DAG", body: { is_paused: true } }],
  patch_dag: ["user", { body: { is_paused: true } }],
  trigger_dag_run: ["limited", { body: { dag_run_id: "DAG_extra" } }],
  cancel_dag_run: ["user", extraRun],
  patch_dag_run: ["user", { body: { note: "seen" } }],
  clear_dag_run: ["user", { body: {} }],
  post_clear_task_instances: ["user", { body: { only_failed: false } }],
  patch_task_instance_dry_run: ["user", failed],
  patch_task_instance_dry_run_by_map_index: ["user", failed],
  patch_task_instance: ["user", failed],
  patch_task_instance_by_map_index: ["user", { body: { note: "seen" } }],
  create_backfill_dry_run: ["user", { body: dates }],
  ...forAll("user", "unpause_backfill pause_backfill cancel_backfill"),
  create_backfill: ["user", { body: dates }],

  post_variable: ["op", { body: { key: "another", value: "text" } }],
  patch_variable: ["op", { body: { value: "text" } }],
  bulk_variables: ["op", bulk({ key: "in_bulk", value: "text" })],
  post_connection: ["op", { body: { connection_id: "another", conn_type: "http" } }],
  patch_connection: ["op", { body: { host: "localhost" } }],
  bulk_connections: ["op", bulk({ connection_id: "in_bulk", conn_type: "http" })],
  post_pool: ["op", { body: { name: "another", slots: 1 } }],
  patch_pool: ["op", { body: { slots: 3 } }],
  bulk_pools: ["op", bulk({ name: "in_bulk", slots: 1 })],
  post_calendar: ["op", { body: { name: "another" } }],
  patch_calendar: ["op", { body: { weekend: [7] } }],
  put_calendar_day: ["op", { body: { name: "A holiday" } }],
  import_calendar: ["op", { body: { days: [{ day: "2024-05-01" }] } }],
  import_calendar_file: ["op", { body: { base64: btoa("2024-05-02,A holiday") } }],
  clean_history: ["op", { body: { before: "2020-01-01" } }],

  post_user: ["admin", { body: { username: "another" } }],
  patch_user: ["admin", { body: { email: "user@example.com" } }],
  set_password: ["admin", { body: { password: null } }],
  post_role: ["admin", { body: { name: "another", permissions: [{ permission: "read_pools" }] } }],
  grant_permission: ["admin", { body: { permission: "read_dags", tag: "some" } }],
  revoke_permission: ["admin", { query: "permission=read_dags&tag=some" }],

  delete_xcom_entry: ["user"],
  delete_dag_run: ["user", extraRun],
  delete_dag: ["user"],
  ...forAll(
    "op",
    "delete_variable delete_connection delete_pool delete_calendar_day delete_calendar drain_worker",
  ),
  ...forAll("admin", "delete_token delete_role delete_user"),
} as Record<string, [least: Caller, sample?: Sample]>;
