-- Triggers a run for a task, and remembers it, so that a retry or a repeated question finds the same run.
create or replace function millrace_engine.answer_trigger_run(asker attempts, question json) returns json
language plpgsql set lock_timeout = '1s' as $$
declare
  target_dag text := question ->> 'dagId';
  wanted_id text := question ->> 'runId';
  target_key integer := dag_key_of(target_dag);
  generation integer := (
    select ti.cleared_tries from task_instances ti
    where (ti.run_key, ti.task_key, ti.map_index) = (asker.run_key, asker.task_key, asker.map_index)
  );
  request text := md5(concat_ws('/', target_key, wanted_id, generation, question ->> 'key'));
  existing runs;
begin
  perform fence_write(asker);
  select r.* into existing from triggered_runs t join runs r on r.run_key = t.triggered_run_key
  where (t.run_key, t.task_key, t.map_index, t.request_hash) = (asker.run_key, asker.task_key, asker.map_index, request);
  if found and not (question ->> 'ifExists' = 'clear' and existing.state = 'failed') then
    return json_build_object('runId', existing.run_id, 'existed', false);
  end if;

  if not found then
    select * into existing from runs r where r.dag_key = target_key and r.run_id = wanted_id;
  end if;
  if existing.run_key is not null and question ->> 'ifExists' = 'keep' then
    return json_build_object('runId', wanted_id, 'existed', true);
  elsif existing.run_key is not null and question ->> 'ifExists' = 'clear' then
    wanted_id := existing.run_id;
    perform millrace.clear_tasks(target_dag, wanted_id);
  else
    wanted_id := millrace.trigger_dag(
      target_dag, (question ->> 'conf')::jsonb, wanted_id, (question ->> 'logicalDate')::timestamptz
    );
  end if;

  insert into triggered_runs
  values (asker.run_key, asker.task_key, asker.map_index, request, run_key_of(target_dag, wanted_id))
  on conflict (run_key, task_key, map_index, request_hash) do update set triggered_run_key = excluded.triggered_run_key;
  return json_build_object('runId', wanted_id, 'existed', existing.run_key is not null);
end $$;
