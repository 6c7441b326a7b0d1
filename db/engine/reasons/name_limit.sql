-- A limit as a task's author knows it: its reason, its name in a sentence, and as data.
create or replace function millrace_engine.name_limit(
  named limits, queued ready, out reason text, out words text, out details jsonb
)
language plpgsql stable as $$
begin
  reason := case named.kind when 'pool' then 'pool' else named.kind || '_limit' end;
  details := case named.kind
    when 'pool' then jsonb_build_object('pool', named.name)
    when 'group' then jsonb_build_object('group_id', named.name::json ->> 1)
    when 'key' then (
      select jsonb_build_object('key', instance_key(queued.run_key, t.key_path, t.scope_key, queued.map_index))
      from runs r join tasks t using (version_key) where r.run_key = queued.run_key and t.task_key = queued.task_key
    )
    else '{}' end;
  words := case named.kind
    when 'pool' then format('the pool %L', named.name)
    when 'dag' then 'its DAG''s maxActiveTasks'
    when 'group' then format('the maxActiveTasks of the group %L', details ->> 'group_id')
    when 'task' then 'its maxActiveTisPerDag'
    when 'task_in_run' then 'its maxActiveTisPerDagrun'
    when 'key' then format('its limitPerKey for %L', details ->> 'key') end;
end $$;
