-- Makes a graph its DAG's current version, unless it is that already. Returns whether anything changed.
-- Locks the DAG's row, and those of its caps that change. Workers lock neither.
create or replace function millrace_engine.publish_dag(
  filename text, bundle_hash text, graph_hash text, graph json, pause_new_dags boolean
) returns boolean
language plpgsql set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  g record;
  dag dags;
  version_key integer;
begin
  select * into g from json_to_record(graph) r (
    "dagId" text, "maxActiveRuns" integer, "pausedOnCreation" boolean, overlap overlap_policy, "limitPerKey" jsonb
  );

  select * into dag from dags d where d.dag_id = g."dagId";
  if not found then
    insert into dags (dag_id, is_paused, created_at)
    values (g."dagId", coalesce(g."pausedOnCreation", pause_new_dags), current_moment())
    returning * into dag;
  end if;

  select v.version_key into version_key from dag_versions v
  where v.version_key = dag.version_key and (v.bundle_hash, v.graph_hash) is not distinct from (bundle_hash, graph_hash);
  if not found then
    -- First, so that an open transaction on the row stops this before the work is done.
    perform from dags d where d.dag_key = dag.dag_key for no key update;
    version_key := store_version(dag, bundle_hash, graph_hash, graph);
  elsif not dag.is_removed then
    return false;
  end if;

  update dags d
  set version_key = version_key, filename = filename, max_active_runs = g."maxActiveRuns", is_removed = false,
    overlap = g.overlap, max_runs_per_key = (g."limitPerKey" ->> 'max')::integer,
    key_path = nullif(array(select jsonb_array_elements_text(g."limitPerKey" -> 'path')), '{}')
  where d.dag_key = dag.dag_key;
  if dag.max_runs_per_key <> coalesce((g."limitPerKey" ->> 'max')::integer, 0) then
    insert into freed_keys values (dag.dag_key, null);
  end if;
  perform dag_changed(dag.dag_key);
  perform request_dags(array[dag.dag_key]);
  return true;
end $$;
