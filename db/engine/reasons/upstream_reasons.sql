-- The upstream tasks that have yet to end: all of them, or only those that must end whatever the trigger rule.
create or replace function millrace_engine.upstream_reasons(task tasks, ti task_instances, only_required boolean)
returns setof waiting_reason
language sql stable as $$
  with pending as (
    select n.task_id, up.state, row_number() over (order by n.task_id) as place
    from upstream_of(ti.run_key, task.version_key, ti.task_key, ti.map_index) up
    cross join lateral (select n.task_id from task_names n where n.task_key = up.upstream_key offset 0) n
    where up.is_pending and (up.is_required or (up.is_direct and not only_required))
  )
  select 'upstream',
    format('It waits for the upstream task%s %s%s', case when count(*) > 1 then 's' end,
      in_words(array_agg(concat(quote_literal(task_id), ' (' || nullif(state, 'none') || ')') order by place) filter (where place <= 3), count(*)),
      case when task.trigger_rule not in ('all_success', 'all_done_setup_success') and not only_required
        then ', under the trigger rule ' || task.trigger_rule end),
    jsonb_build_object('trigger_rule', task.trigger_rule, 'count', count(*), 'tasks',
      jsonb_agg(jsonb_build_object('task_id', task_id, 'state', nullif(state, 'none')) order by place) filter (where place <= 20)),
    null::timestamptz
  from pending having count(*) > 0
$$;
