-- Writes a new version's tasks and edges from their JSON (GraphTask and GraphEdge in worker/sdk/graph.ts).
create or replace function millrace_engine.store_tasks(version dag_versions, dag_id text, task_list json, edge_list json)
returns void
-- Planning the insert again for each DAG would take longer than running it.
language plpgsql set plan_cache_mode = force_generic_plan as $$
declare
  -- Looking ids up here, not by a join, keeps this linear whatever the planner believes about new tables.
  keys jsonb;
  paths jsonb := group_paths(version.task_groups);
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
    max_active_tis_per_dag, max_active_tis_per_dagrun, group_id, owner, docs,
    is_wide, key_path, lost_worker_retries, retry_groups, other_limits
  )
  select
    version.version_key, (keys -> t."taskId")::integer, t.position, t.operator, t."triggerRule", t."isEmpty",
    t.priority, t.queue, t.pool, t."poolSlots",
    build_lane(dag_id, version.max_active_tasks, paths -> t."groupId", (
      t."taskId", t.queue, t.pod is not null, t.pool, t."poolSlots", t."otherPools",
      t."maxActiveTisPerDag", t."maxActiveTisPerDagrun", t."rateLimit", t."limitPerKey"
    )),
    t.retries, t."retryDelayMs" * interval '1 ms', t."retryBackoff", t."maxRetryDelayMs" * interval '1 ms',
    t."executionTimeoutMs" * interval '1 ms', t."needsFreshRunner", t.pod,
    t."dependsOnPast", t."waitForDownstream", t."startDate", t."endDate", t."isSetup", t."isTeardown", t."decidesRun",
    (keys -> t."scopeId")::integer, t.expansion, array(select (keys -> id)::integer from unnest(t."inputIds") id),
    t."directCount", t."requiredCount", t.callbacks, t."slaMs" * interval '1 ms', t.outlets, t."triggersDagId", t."awaitsDagId",
    t."maxActiveTisPerDag", t."maxActiveTisPerDagrun", t."groupId", t.owner, t.docs,
    t."poolSlots" > 1 or t."otherPools" <> '[]',
    nullif(array(select jsonb_array_elements_text(t."limitPerKey" -> 'path')), '{}'), t."lostWorkerRetries",
    array(
      select g ->> 'groupId' from jsonb_array_elements(paths -> t."groupId") with ordinality p (g, depth)
      where (g ->> 'retries')::integer > 0 order by depth desc
    ),
    nullif(jsonb_strip_nulls(jsonb_build_object(
      'otherPools', nullif(t."otherPools", '[]'), 'rateLimit', t."rateLimit", 'limitPerKey', t."limitPerKey"
    )), '{}')
  from json_to_recordset(task_list) t (
    "taskId" text, position integer, operator text, "triggerRule" trigger_rule, "isEmpty" boolean,
    priority integer, queue text, pool text, "poolSlots" integer,
    "maxActiveTisPerDag" integer, "maxActiveTisPerDagrun" integer,
    retries integer, "retryDelayMs" float8, "retryBackoff" boolean, "maxRetryDelayMs" float8,
    "executionTimeoutMs" float8, "needsFreshRunner" boolean, "dependsOnPast" boolean, "waitForDownstream" boolean,
    "startDate" timestamptz, "endDate" timestamptz, "isSetup" boolean, "isTeardown" boolean, "decidesRun" boolean,
    "scopeId" text, expansion json, "inputIds" text[], "directCount" integer, "requiredCount" integer,
    callbacks text[], "slaMs" float8, outlets text[], "groupId" text, owner text, docs jsonb, pod json,
    "triggersDagId" text, "awaitsDagId" text, "otherPools" jsonb, "rateLimit" jsonb, "limitPerKey" jsonb,
    "lostWorkerRetries" integer
  );

  insert into edges (version_key, upstream_key, downstream_key, is_direct, is_required, is_setup, is_per_item, label)
  select version.version_key, (keys -> e."upstreamId")::integer, (keys -> e."downstreamId")::integer,
    e."isIndirect" is not true, e."isRequired" is true, e."isSetup" is true, e."isPerItem" is true, e.label
  from json_to_recordset(edge_list) e (
    "upstreamId" text, "downstreamId" text, "isIndirect" boolean, "isRequired" boolean, "isSetup" boolean,
    "isPerItem" boolean, label text
  );

  if jsonb_path_exists(version.task_groups, '$[*] ? (@.retries > 0)') then
    update tasks t set after_groups = array(
      select unnest((select u.retry_groups from tasks u where u.version_key = t.version_key and u.task_key = e.upstream_key))
      from edges e where e.version_key = t.version_key and e.downstream_key = t.task_key
      except
      select unnest(t.retry_groups)
    )
    where t.version_key = version.version_key;
  end if;
end $$;
