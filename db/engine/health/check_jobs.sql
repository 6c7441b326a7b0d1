-- One failure is usually a lost connection. An error may name any DAG, so only those who see them all get it.
create or replace function millrace_engine.check_jobs() returns setof problem
language sql as $$
  select 'failing_job', j.task_identifier,
    format('%s background jobs of this kind keep failing', count(*))
      || case when may('read_dags') then ': ' || left((array_agg(j.last_error order by j.updated_at desc))[1], 500) else '' end,
    'They are tried again, ever less often. The scheduler''s log has each error', null::integer, false
  from millrace_jobs.jobs j where j.last_error is not null and j.attempts >= 3 group by j.task_identifier
$$;
