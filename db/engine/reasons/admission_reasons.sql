-- What keeps tend_dag() from starting a queued run, apart from a pause.
create or replace function millrace_engine.admission_reasons(run runs) returns setof waiting_reason
language plpgsql stable as $$
declare
  dag dags := (select d from dags d where d.dag_key = run.dag_key);
  backfill backfill_orders := (select b from backfill_orders b where b.backfill_key = run.backfill_key);
  places integer := coalesce(backfill.max_active_runs, dag.max_active_runs);
  owed timestamptz := case when run.backfill_key is null then catch_up_barrier(run.dag_key) end;
  run_ids text[];
begin
  if run.data_interval_start is null then
    return next ('no_interval', 'Its run waits for a scheduler to work out its data interval', '{}', null)::waiting_reason;
  end if;
  if backfill.is_paused then
    return next (
      'backfill_paused', format('Its backfill, %s, is paused', run.backfill_key), jsonb_build_object('backfill_id', run.backfill_key), null
    )::waiting_reason;
  end if;
  if run.logical_date > owed then
    return next (
      'catching_up', format('Its run waits while the DAG catches up on earlier intervals, from %s', to_the_second(owed)),
      jsonb_build_object('logical_date', owed), null
    )::waiting_reason;
  end if;
  return query
    select 'replacing', format('Its run waits until the tasks of %L, which it replaces, have been killed', rival),
      jsonb_build_object('run_id', rival), null::timestamptz
    from dying_rival(run) rival where run.gate = 'overlap' and dag.overlap = 'replace' and rival is not null;
  return query
    select 'admission_error', 'Its run can''t be started: ' || q.fault, jsonb_build_object('fault', q.fault), q.retry_at
    from dag_requests q where q.dag_key = run.dag_key and q.fault is not null limit 1;

  run_ids := array(select r.run_id from runs_with_key(run.dag_key, run.concurrency_key, 'running', 'open') r order by r.run_key);
  if cardinality(run_ids) >= dag.max_runs_per_key then
    return next runs_in_the_way(
      'run_key_limit', format('limitPerKey allows %s for %L', dag.max_runs_per_key, run.concurrency_key), run_ids,
      jsonb_build_object('key', run.concurrency_key, 'limit', dag.max_runs_per_key)
    );
  end if;
  run_ids := array(
    select r.run_id from runs r
    where r.dag_key = run.dag_key and r.state = 'running' and coalesce(r.backfill_key, 0) = coalesce(run.backfill_key, 0)
    order by r.run_key
  );
  if cardinality(run_ids) >= places then
    return next runs_in_the_way(
      'max_active_runs', format('%smaxActiveRuns is %s', case when run.backfill_key is not null then 'its backfill''s ' end, places),
      run_ids, jsonb_build_object('limit', places)
    );
  end if;
  if not exists (select from processes p where p.state = 'alive' and p.role = 'worker') then
    return next ('no_worker', 'Its run can''t start, since no worker is running', '{}', null)::waiting_reason;
  end if;
end $$;
