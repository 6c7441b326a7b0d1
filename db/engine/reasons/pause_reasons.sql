create or replace function millrace_engine.pause_reasons(dag_key integer) returns setof waiting_reason
language sql stable as $$
  select 'paused', format('The DAG %L is paused', d.dag_id), jsonb_build_object('dag_id', d.dag_id), null::timestamptz
  from dags d where d.dag_key = pause_reasons.dag_key and d.is_paused
$$;
