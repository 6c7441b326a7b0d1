-- Refuses a call of clean_history() that the caller may not make, or that makes no sense.
create or replace function millrace_engine.check_cleaning(before timestamptz, dag_ids text[], kinds text[], batch_size integer)
returns void
language plpgsql stable as $$
begin
  perform authorized_dag_key('delete_dags', dag_id) from unnest(dag_ids) dag_id;
  perform authorize('delete_dags') where dag_ids is null;
  perform authorize('operate_system');
  perform authorize('manage_users') where 'audit_log' = any (kinds);
  if before is null then
    raise null_value_not_allowed using
      message = 'Cleaning needs a moment before which to delete', hint = 'For example now() - interval ''90 days''.';
  elsif (kinds <@ '{runs,asset_events,versions,processes,audit_log}') is not true then
    raise invalid_parameter_value using
      message = format('%L is not a list of kinds of history', kinds),
      hint = 'Choose from runs, asset_events, versions, processes and audit_log.';
  elsif (batch_size between 1 and 1000000) is not true then
    raise invalid_parameter_value using message = 'batch_size is from 1 to 1,000,000', hint = 'Leave it out to get 10,000.';
  end if;
end $$;
