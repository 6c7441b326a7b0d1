-- See tend_dag_apart().
create or replace function millrace_engine.check_admission() returns setof problem
language sql as $$
  select distinct on (q.dag_key) 'admission_error', d.dag_id, 'Its runs can''t be started: ' || q.fault,
    'It is tried again every few seconds. If this stays, report it as a fault in Millrace', q.dag_key, true
  from dag_requests q join dags d using (dag_key) where q.fault is not null order by q.dag_key, q.retry_at desc
$$;
