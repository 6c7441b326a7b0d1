-- run_at is anycompatible so that a quoted time arrives as text: see backfill().
create or replace function millrace.move_run(dag_id text, run_id text, run_at anycompatible, reason text default null)
returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp set datestyle = 'ISO' as $$
declare
  change plan_changes := begin_plan_change(dag_id, run_id);
  zone text := (select p.schedule ->> 'timezone' from plans p where p.dag_key = change.dag_key);
begin
  if lower(btrim(run_at::text)) in ('now', now()::text) then
    change.moved_to := current_moment();
  else
    change.moved_to := read_bound('run_at', run_at::text, coalesce(zone, 'UTC'));
    if change.moved_to < current_moment() then
      raise invalid_parameter_value using
        message = format('The run %L can''t be moved to %s, which is in the past', run_id, iso_time(change.moved_to)),
        hint = format('Give a later time, or ''now''. One without an offset is read in the DAG''s zone, %s.', zone);
    end if;
  end if;
  change.is_skipped := false;
  perform store_plan_change(change, reason);
  perform audit('move_run', dag_id, run_id, details => jsonb_build_object(
    'run_at', change.moved_to, 'original_run_at', change.original_run_at, 'reason', reason
  ));
end $$;

comment on function millrace.move_run is
'Gives one of millrace.upcoming_runs another start, earlier or later: a time, which is read in the DAG''s zone unless it has an offset, or ''now''. The run keeps its id, logical date and interval.';
