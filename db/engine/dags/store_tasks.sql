-- Writes a new version's tasks and edges from their JSON (GraphTask and GraphEdge in worker/sdk/graph.ts).
create or replace function millrace_engine.store_tasks(version dag_versions, dag_id text, task_list json, edge_list json)
returns void
language plpgsql as $$
declare
  -- Looking ids up here, not by a join, keeps this linear whatever the planner believes about new tables.
  keys jsonb;
begin
  insert into task_names (dag_key, task_id)
  select version.dag_key, t."taskId" from json_to_recordset(task_list) t ("taskId" text)
  -- A conflict would use up a key each time.
  where (select n.task_key from task_names n where n.dag_key = version.dag_key and n.task_id = t."taskId") is null;

  select jsonb_object_agg(n.task_id, n.task_key) into keys from task_names n where n.dag_key = version.dag_key;

  insert into tasks (
    version_key, task_key, position, operator, trigger_rule, is_empty, priority, queue, pool, pool_slots, lane,
    retries, retry_delay, retry_backoff, max_retry_delay, execution_timeout, needs_fresh_runner, pod,
    depends_on_past, wait_for_downstream, start_date, end_date, is_setup, is_teardown, decides_run,
    scope_key, expansion, input_keys, direct_count, required_count, callbacks, sla, outlets, triggers_dag_id, awaits_dag_id,
    max_active_tis_per_dag, max_active_tis_per_dagrun, group_id, owner, docs
  )
  select
    version.version_key, (keys -> t."taskId")::integer, t.position, t.operator, t."triggerRule", t."isEmpty",
    t.priority, t.queue, t.pool, t."poolSlots",
    build_lane(
      dag_id, t."taskId", t.queue, t.pod is not null, t.pool, t."poolSlots",
      version.max_active_tasks, t."maxActiveTisPerDag", t."maxActiveTisPerDagrun"),
    t.retries, t."retryDelayMs" * interval '1 ms', t."retryBackoff", t."maxRetryDelayMs" * interval '1 ms',
    t."executionTimeoutMs" * interval '1 ms', t."needsFreshRunner", t.pod,
    t."dependsOnPast", t."waitForDownstream", t."startDate", t."endDate", t."isSetup", t."isTeardown", t."decidesRun",
    (keys -> t."scopeId")::integer, t.expansion, array(select (keys -> id)::integer from unnest(t."inputIds") id),
    t."directCount", t."requiredCount", t.callbacks, t."slaMs" * interval '1 ms', t.outlets, t."triggersDagId", t."awaitsDagId",
    t."maxActiveTisPerDag", t."maxActiveTisPerDagrun", t."groupId", t.owner, t.docs
  from json_to_recordset(task_list) t (
    "taskId" text, position integer, operator text, "triggerRule" trigger_rule, "isEmpty" boolean,
    priority integer, queue text, pool text, "poolSlots" integer,
    "maxActiveTisPerDag" integer, "maxActiveTisPerDagrun" integer,
    retries integer, "retryDelayMs" float8, "retryBackoff" boolean, "maxRetryDelayMs" float8,
    "executionTimeoutMs" float8, "needsFreshRunner" boolean, "dependsOnPast" boolean, "waitForDownstream" boolean,
    "startDate" timestamptz, "endDate" timestamptz, "isSetup" boolean, "isTeardown" boolean, "decidesRun" boolean,
    "scopeId" text, expansion json, "inputIds" text[], "directCount" integer, "requiredCount" integer,
    callbacks text[], "slaMs" float8, outlets text[], "groupId" text, owner text, docs jsonb, pod json,
    "triggersDagId" text, "awaitsDagId" text
  );

  insert into edges (version_key, upstream_key, downstream_key, is_direct, is_required, is_setup, is_per_item, label)
  select version.version_key, (keys -> e."upstreamId")::integer, (keys -> e."downstreamId")::integer,
    e."isDirect", e."isRequired", e."isSetup", e."isPerItem", e.label
  from json_to_recordset(edge_list) e (
    "upstreamId" text, "downstreamId" text, "isDirect" boolean, "isRequired" boolean, "isSetup" boolean,
    "isPerItem" boolean, label text
  );
end $$;
