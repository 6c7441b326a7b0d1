-- Who holds a limit's slots, in words and as data. Tasks of DAGs that the caller can't see are not even counted.
create or replace function millrace_engine.limit_holders(limit_key integer, partition integer, out words text, out holders jsonb)
language sql stable as $$
  with holding as (
    select r.dag_id, r.run_id, n.task_id, a.map_index, p.slots, row_number() over (order by a.turn, a.token) as place
    from attempts a
    cross join lane_limits(a.lane) p
    cross join lateral (select * from runs r where r.run_key = a.run_key offset 0) r
    cross join lateral (select * from task_names n where n.task_key = a.task_key offset 0) n
    where (p.limit_key, p.partition) = (limit_holders.limit_key, limit_holders.partition) and may_see_dag(r.dag_key)
  )
  select in_words(array_agg(
      concat(dag_id, '.', task_id, '[' || nullif(map_index, -1) || ']', ' in ', quote_literal(run_id)) order by place
    ) filter (where place <= 3), count(*)),
    coalesce(jsonb_agg(to_jsonb(holding) - 'place' order by place) filter (where place <= 20), '[]')
  from holding
$$;
