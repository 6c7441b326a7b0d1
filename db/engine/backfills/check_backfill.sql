-- Refuses a backfill that could not do what was asked.
create or replace function millrace_engine.check_backfill(dag dags, version dag_versions, backfill backfill_orders)
returns void
language plpgsql as $$
begin
  if backfill.from_date > backfill.to_date then
    raise invalid_parameter_value using
      message = format('from_date %s is after to_date %s', iso_time(backfill.from_date), iso_time(backfill.to_date)),
      hint = 'Give the earlier date first. To run the newest first, add run_backwards => true.';
  elsif backfill.from_date > current_moment() then
    raise invalid_parameter_value using
      message = format('from_date %s is in the future', iso_time(backfill.from_date)),
      hint = 'A backfill runs intervals that have ended. For a later date, use millrace.trigger_dag.';
  elsif backfill.max_active_runs < 1 then
    raise invalid_parameter_value using
      message = format('max_active_runs is %s, so no run could start', backfill.max_active_runs),
      hint = 'Give 1 or more.';
  elsif backfill.runs_backwards and version.depends_on_past then
    raise invalid_parameter_value using
      message = format('The DAG %L has tasks that depend on past runs, so it can''t run backwards', dag.dag_id),
      hint = 'Leave out run_backwards.';
  end if;
  perform check_conf(coalesce(backfill.conf, '{}'));
  perform check_params(version.version_key, coalesce(backfill.conf, '{}'));
end $$;
