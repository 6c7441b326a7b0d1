create or replace function millrace_engine.reserved_reason(reserved ready, limit_words text, details jsonb) returns waiting_reason
language sql stable as $$
  select 'reserved',
    format('The room that is left in %s is kept for %s, which needs more at once', limit_words,
      case when may_see_dag(r.dag_key) then format('%s.%s in %L', r.dag_id, n.task_id, r.run_id) else 'another DAG''s task' end),
    details || case when may_see_dag(r.dag_key) then jsonb_build_object('kept_for', jsonb_build_object(
      'dag_id', r.dag_id, 'run_id', r.run_id, 'task_id', n.task_id, 'map_index', reserved.map_index
    )) else '{}' end,
    null::timestamptz
  from runs r, task_names n where r.run_key = reserved.run_key and n.task_key = reserved.task_key
$$;
