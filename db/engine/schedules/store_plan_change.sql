-- The caller holds the locks that begin_plan_change() takes.
create or replace function millrace_engine.store_plan_change(change plan_changes, reason text) returns void
language plpgsql as $$
#variable_conflict use_variable
begin
  perform check_length('A reason', reason, 1000);
  insert into plan_changes values (
    change.dag_key, change.logical_date, change.run_id, change.interval_end, change.original_run_at, change.moved_to,
    change.is_skipped, false, false, caller_name(), reason
  ) on conflict on constraint plan_changes_pkey do update set
    run_id = excluded.run_id, interval_end = excluded.interval_end, original_run_at = excluded.original_run_at,
    moved_to = excluded.moved_to, is_skipped = excluded.is_skipped, is_done = false,
    username = excluded.username, reason = excluded.reason;
end $$;
