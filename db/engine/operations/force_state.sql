-- Gives task instances a final state. One that has begun its tries and is failed here gets its failure callback.
-- The caller has seized the run, and resumes it afterwards.
create or replace function millrace_engine.force_state(
  run_key bigint, targets instance[], state task_state, reason text, is_derived boolean default false
) returns void
language plpgsql as $$
#variable_conflict use_variable
declare
  moment timestamptz := current_moment();
  version_key integer := (select r.version_key from runs r where r.run_key = run_key);
  cut_short instance[] := array(
    select (ti.task_key, ti.map_index)::instance from rows_of(run_key, targets) ti
    where ti.try_number > ti.cleared_tries and state_bit(ti.state) = 0
  );
begin
  perform withdraw_instances(run_key, targets, reason);
  update task_instances ti
  set state = state, end_date = moment, is_derived = is_derived, error = case when state = 'failed' then reason end
  where ti.run_key = run_key and ((ti.task_key, ti.map_index) in (select * from unnest(targets))) is true;

  perform queue_task_callback(
    (run_key, version_key, i.task_key, i.map_index, state),
    (select t.callbacks from tasks t where t.version_key = version_key and t.task_key = i.task_key)
  )
  from unnest(cut_short) i where state = 'failed';
end $$;
