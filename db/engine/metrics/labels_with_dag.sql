create or replace function millrace_engine.labels_with_dag(labels jsonb, dag_key integer) returns jsonb
language sql stable as $$
  select labels || jsonb_strip_nulls(jsonb_build_object('dag_id', (select d.dag_id from dags d where d.dag_key = $2)))
$$;
