create or replace function millrace_engine.answer_previous_success(asker attempts, question json) returns json
language sql stable as $$
  select coalesce((
    select json_build_object('run', json_build_object(
      'dataIntervalStart', r.data_interval_start, 'dataIntervalEnd', r.data_interval_end,
      'startDate', r.start_date, 'endDate', r.end_date
    ))
    from runs own
    cross join lateral (
      select * from runs r
      where r.dag_key = own.dag_key and r.logical_date < own.logical_date and r.state = 'success' and r.start_date is not null
      order by r.logical_date desc, r.run_key desc limit 1
    ) r
    where own.run_key = asker.run_key
  ), '{}')
$$;
