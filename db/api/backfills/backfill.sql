-- The bounds are anycompatible so that a quoted date arrives as text: as a timestamptz it would already have
-- been read in the session's zone. A date or timestamptz expression works too.
create or replace function millrace.backfill(
  dag_id text, from_date anycompatible, to_date anycompatible,
  dry_run boolean default false, max_active_runs integer default null, run_backwards boolean default false,
  reprocess_behavior text default 'none', task_ids text[] default null, conf jsonb default null
) returns integer
language plpgsql security definer set search_path = millrace_engine, pg_temp set datestyle = 'ISO' as $$
#variable_conflict use_variable
declare
  key integer := runnable_dag_key('operate_dags', dag_id);
  dag dags := (select d from dags d where d.dag_key = key);
  version dag_versions := (select v from dag_versions v where v.version_key = dag.version_key);
  zone text := version.schedule ->> 'timezone';
  behavior text := lower(coalesce(reprocess_behavior, 'none'));
  b backfill_orders;
begin
  if coalesce(version.schedule #>> '{timetable,kind}', 'once') = 'once' then
    raise object_not_in_prerequisite_state using
      message = format('The DAG %L has no recurring schedule, so it has no intervals to backfill', dag_id),
      hint = 'Use millrace.trigger_dag with a logical_date.';
  elsif behavior not in ('none', 'failed', 'completed') then
    raise invalid_parameter_value using
      message = format('reprocess_behavior %L is unknown', reprocess_behavior),
      hint = 'Use none to keep the runs that exist, failed to rerun the failed ones, or completed to rerun all.';
  end if;

  b.from_date := read_bound('from_date', from_date::text, zone);
  b.to_date := read_bound('to_date', to_date::text, zone);
  b.max_active_runs := coalesce(max_active_runs, least(dag.max_active_runs, 10));
  b.runs_backwards := coalesce(run_backwards, false);
  b.conf := conf;
  perform check_backfill(dag, version, b);

  insert into backfill_orders (
    dag_key, version_key, from_date, to_date, max_active_runs, reprocess, runs_backwards, is_dry_run,
    task_keys, conf, created_at
  ) values (
    key, dag.version_key, b.from_date, b.to_date, b.max_active_runs, behavior::reprocess_behavior, b.runs_backwards,
    coalesce(dry_run, false), backfill_task_keys(dag, task_ids), conf, current_moment()
  ) returning * into b;
  perform add_jobs(array[('plan_backfill', json_build_object('backfillKey', b.backfill_key), null)::job]);
  perform audit('backfill', dag_id, details => jsonb_build_object(
    'backfill_id', b.backfill_key, 'from_date', b.from_date, 'to_date', b.to_date, 'reprocess_behavior', behavior, 'task_ids', task_ids
  )) where not b.is_dry_run;

  if dag.is_paused and not b.is_dry_run then
    raise notice 'The DAG % is paused. The backfill starts when it is unpaused.', quote_literal(dag_id);
  end if;
  return b.backfill_key;
end $$;

comment on function millrace.backfill is
  'Runs the intervals whose logical dates lie from from_date to to_date, inclusive and in the DAG''s time zone, and returns the backfill''s id. Follow it in millrace.backfills and millrace.backfill_runs.';
