-- The bounds are anycompatible for the reason given in backfill().
create or replace function millrace.clear_range(
  dag_id text, from_date anycompatible, to_date anycompatible, task_ids text[] default null, downstream boolean default true,
  upstream boolean default false, only_failed boolean default false, only_running boolean default false,
  use_latest_version boolean default false, dry_run boolean default false
) returns setof touched_instance
language plpgsql security definer set search_path = millrace_engine, pg_temp set jit = off set datestyle = 'ISO' as $$
#variable_conflict use_variable
declare
  dag_key integer := authorized_dag_key('operate_dags', dag_id);
  task_keys integer[] := task_keys_of(dag_id, task_ids);
  zone text := (
    select v.schedule ->> 'timezone' from dags d join dag_versions v using (version_key) where d.dag_key = dag_key
  );
  earliest timestamptz := case when from_date is null then '-infinity' else read_bound('from_date', from_date::text, zone) end;
  latest timestamptz := case when to_date is null then 'infinity' else read_bound('to_date', to_date::text, zone) end;
  run_key bigint;
begin
  if earliest > latest then
    raise invalid_parameter_value using message = 'from_date is after to_date', hint = 'Give the earlier date first.';
  end if;
  perform audit('clear_range', dag_id, details => jsonb_build_object(
    'from_date', earliest, 'to_date', latest, 'task_ids', task_ids, 'downstream', downstream, 'upstream', upstream,
    'only_failed', only_failed, 'only_running', only_running, 'use_latest_version', use_latest_version
  )) where dry_run is not true;
  for run_key in
    select r.run_key from runs r where r.dag_key = dag_key and r.logical_date between earliest and latest order by r.run_key
  loop
    return query select * from clear_in_run(
      run_key, task_keys, null, downstream, upstream, only_failed, only_running, use_latest_version, dry_run
    );
  end loop;
end $$;

comment on function millrace.clear_range is
'Does what clear_tasks() does, in every run whose logical date is in a range. The bounds are inclusive, read in the DAG''s zone, and open when null.';
