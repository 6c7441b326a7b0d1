create or replace function millrace.why_waiting(dag_id text, run_id text, task_id text, map_index integer default null)
returns setof instance_reason
language plpgsql stable security definer set search_path = millrace_engine, pg_temp set jit = off as $$
#variable_conflict use_variable
declare
  dag_key integer := authorized_dag_key('read_dags', dag_id);
  task_key integer := task_key_of(dag_id, task_id);
  run runs := (select r from runs r where r.dag_key = dag_key and r.run_id = run_id);
begin
  if run.run_key is null then
    return query select -1, r.* from planned_reasons(dag_key, run_id, task_key) r;
    perform run_key_of(dag_id, run_id) where not found;
    return;
  end if;

  return query
    with shown as (
      select distinct on (ti.state) ti as instance, ti.map_index, state_bit(ti.state) = 0 and ti.state <> 'running' as is_waiting
      from task_instances ti
      where ti.run_key = run.run_key and ti.task_key = task_key
        and ti.map_index between coalesce(map_index, -1) and coalesce(map_index, 2147483647)
      order by ti.state, ti.map_index
    )
    select s.map_index, r.reason, r.message, r.details, r.until
    from shown s cross join instance_reasons(run, s.instance) with ordinality r
    where s.is_waiting or not exists (select from shown w where w.is_waiting)
    order by s.map_index, r.ordinality;
  perform check_instances_exist(run.run_key, array[task_key], nullif(array[map_index], '{null}')) where not found;
end $$;

comment on function millrace.why_waiting is
'Says what a task waits for, with a row for each reason: a name, a sentence, details, and a time where one is known. The run may be one in upcoming_runs. For a mapped task it answers for the item with that map_index, or else for the first item in each waiting state.';
