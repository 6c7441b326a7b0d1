-- Adds a DAG's next version from the JSON of a DagGraph (worker/sdk/graph.ts), and returns its key.
create or replace function millrace_engine.store_version(dag dags, bundle_hash text, graph_hash text, graph json)
returns integer
language plpgsql as $$
#variable_conflict use_variable
declare
  g record;
  version dag_versions;
begin
  select * into g from json_to_record(graph) r (
    line integer, schedule jsonb, "maxActiveTasks" integer, "runTimeoutMs" float8, callbacks text[],
    "dependsOnPast" boolean, "hasDatedTasks" boolean, "hasSlas" boolean, owner text, tags text[], description text,
    docs jsonb, params json, groups jsonb, tasks json, edges json, alarms jsonb
  );

  insert into dag_versions (
    dag_key, version_number, schedule, run_timeout, callbacks, depends_on_past, has_dated_tasks, has_slas, created_at,
    bundle_hash, graph_hash, line, max_active_tasks, owner, tags, description, docs, params, task_groups,
    alarms, param_rules
  )
  values (
    dag.dag_key,
    (select coalesce(max(v.version_number), 0) + 1 from dag_versions v where v.dag_key = dag.dag_key),
    g.schedule, g."runTimeoutMs" * interval '1 ms', g.callbacks, g."dependsOnPast", g."hasDatedTasks", g."hasSlas",
    current_moment(), bundle_hash, graph_hash, g.line, g."maxActiveTasks", g.owner, g.tags, g.description, g.docs,
    g.params, g.groups, g.alarms,
    (select jsonb_agg(p - 'title' - 'description' - 'examples') from jsonb_array_elements(g.params::jsonb) p
     where not p ? 'default' or p - 'name' - 'title' - 'description' - 'default' <> '{}')
  )
  returning * into version;

  perform store_tasks(version, dag.dag_id, g.tasks, g.edges);
  return version.version_key;
end $$;
