-- Gives manual runs their intervals, [{runKey, start, end}] in epoch ms, or records why the timetable could not.
-- Locks the plan and then the runs, waits for neither, and comes back for whichever runs are left.
create or replace function millrace_engine.store_intervals(dag_key integer, intervals json, error text)
returns void
language plpgsql set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
begin
  perform from plans p where p.dag_key = dag_key for no key update skip locked;
  if found then
    perform note_schedule_fault(dag_key, 'manual_interval', error);
  elsif error is not null or exists (select from schedule_faults f where f.dag_key = dag_key and f.stage = 'manual_interval') then
    -- Going on would leave the fault unreported, or reported for good.
    perform add_jobs(array[('resolve_intervals', json_build_object('dagKey', dag_key), current_moment() + '1 second')::job]);
    return;
  end if;

  with free as materialized (
    select r.run_key, i.start, i."end"
    from json_to_recordset(intervals) i ("runKey" bigint, start bigint, "end" bigint)
    join runs r on r.run_key = i."runKey" and r.data_interval_start is null
    for no key update of r skip locked
  )
  update runs r set data_interval_start = from_epoch_ms(f.start), data_interval_end = from_epoch_ms(f."end")
  from free f where r.run_key = f.run_key;
  if found then
    perform request_dags(array[dag_key]);
  end if;

  if exists (select from runs r where r.dag_key = dag_key and r.data_interval_start is null) then
    perform add_jobs(array[(
      'resolve_intervals', json_build_object('dagKey', dag_key),
      current_moment() + case when error is null then interval '100 milliseconds' else '1 minute' end
    )::job]);
  end if;
end $$;
