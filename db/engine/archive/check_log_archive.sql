-- An error may name any DAG, so only those who see them all get it.
create or replace function millrace_engine.check_log_archive() returns setof problem
language sql as $$
  select 'failing_log_archive', 'task_logs',
    format('%s parts of logs could not be archived or removed', count(*))
      || case when may('read_dags') then ': ' || left((array_agg(p.error order by p.claimed_until desc))[1], 500) else '' end,
    'Check MILLRACE_LOG_ARCHIVE and its connection. They are tried again, and no line is lost', null::integer, false
  from log_parts p where (not p.is_stored or p.run_key is null) and p.error is not null
  having count(*) > 0
$$;
