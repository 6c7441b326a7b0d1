create or replace function millrace.trigger_dag(
  dag_id text, conf jsonb default '{}', run_id text default null, logical_date timestamptz default null,
  data_interval_start timestamptz default null, data_interval_end timestamptz default null
) returns text
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  moment timestamptz := current_moment();
  dag_key integer := runnable_dag_key('trigger_dags', dag_id);
  new_id text := coalesce(run_id, run_id_for('manual', moment));
  span record;
begin
  if run_id is not null then
    perform check_run_id(run_id);
  end if;
  if (data_interval_start is null) <> (data_interval_end is null) or data_interval_start > data_interval_end then
    raise invalid_parameter_value using
      message = 'A data interval needs both a start and an end, in that order',
      hint = 'Leave both out to get the latest complete interval.';
  end if;
  logical_date := exact_time(coalesce(logical_date, moment), 'logical_date');

  if data_interval_start is null then
    span := manual_interval(dag_key, logical_date);
  else
    select exact_time(data_interval_start, 'data_interval_start') as interval_start,
      exact_time(data_interval_end, 'data_interval_end') as interval_end
    into span;
  end if;

  while create_run(dag_key, 'manual', new_id, logical_date, span.interval_start, span.interval_end, conf) is null loop
    if run_id is not null then
      raise unique_violation using
        message = format('DAG %L already has a run %L', dag_id, run_id),
        hint = 'Choose another run id, or run that one again with millrace.clear_tasks().';
    end if;
    new_id := run_id_for('manual', current_moment());
  end loop;

  if span.interval_start is null then
    perform add_jobs(array[('resolve_intervals', json_build_object('dagKey', dag_key), null)::job]);
  end if;
  perform audit('trigger_dag', dag_id, new_id);
  return new_id;
end $$;

comment on function millrace.trigger_dag is
'Queues a run of a DAG and returns its run id. conf overrides the DAG''s params. The logical date is now unless given, and the data interval is the latest complete one. The run exists only if the transaction commits.';
