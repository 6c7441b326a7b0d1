-- Starts the oldest queued runs of a DAG, or of one of its backfills (0 for none), as far as there is room.
-- Returns false if it should be tried again. The caller holds the DAG's try-lock; this waits for no lock.
create or replace function millrace_engine.admit_runs(
  dag_key integer, backfill_key integer, max_active_runs integer, max_per_key integer, not_after timestamptz
) returns boolean
language plpgsql as $$
#variable_conflict use_variable
declare
  batch_size constant integer := 500;
  moment timestamptz := current_moment();
  room integer;
  started_count integer := 0;
  oldest bigint[];
  admitted bigint[];
  deadlines job[];
  looked_at integer;
  ended_count integer;
begin
  if not exists (
    select from runs r
    where r.dag_key = dag_key and r.state = 'queued' and coalesce(r.backfill_key, 0) = backfill_key and r.gate = 'open'
  ) then
    return true;
  end if;

  room := max_active_runs - (
    select count(*) from runs r
    where r.dag_key = dag_key and r.state = 'running' and coalesce(r.backfill_key, 0) = backfill_key
  );
  if room <= 0 then
    return not make_way(dag_key, backfill_key);
  end if;

  -- A run with no work for a runner ends at once, and the next takes its place here and not an exchange later.
  for round in 1 .. 32 loop
    -- One that is locked, or still lacks its interval, keeps its place.
    oldest := array(
      select q.run_key from (
        select r.run_key, r.data_interval_start from runs r
        where r.dag_key = dag_key and r.state = 'queued' and coalesce(r.backfill_key, 0) = backfill_key and r.gate = 'open'
          and r.logical_date <= coalesce(not_after, 'infinity')
        order by r.logical_date, r.run_key limit least(room, batch_size)
      ) q where q.data_interval_start is not null
    );
    looked_at := cardinality(oldest);
    if max_per_key is not null then
      oldest := within_key_limit(oldest, max_per_key);
    end if;

    with started as (
      update runs r set state = 'running', start_date = coalesce(r.start_date, moment)
      where r.run_key = any (array(
        select l.run_key from runs l where l.run_key = any (oldest) and l.end_date is null for no key update skip locked
      ))
      returning r.run_key,
        r.start_date + (select v.run_timeout from dag_versions v where v.version_key = r.version_key) as deadline
    )
    select coalesce(array_agg(s.run_key), '{}'),
      array_agg(('time_out_run', json_build_object('runKey', s.run_key), s.deadline)::job)
        filter (where s.deadline is not null)
    into admitted, deadlines
    from started s;

    perform add_jobs(deadlines);
    perform advance_runs(admitted);
    if cardinality(admitted) < cardinality(oldest) then
      return false;
    elsif looked_at = batch_size or round = 32 then
      perform request_dags(array[dag_key]);
      exit;
    end if;
    -- As a condition, this could be answered by reading the index of all ended runs.
    ended_count := (select count(r.end_date) from runs r where r.run_key = any (admitted));
    exit when ended_count = 0 and cardinality(oldest) = looked_at;
    room := room - cardinality(admitted) + ended_count;
    started_count := started_count + cardinality(admitted);
    if started_count >= batch_size then
      perform request_dags(array[dag_key]);
      exit;
    end if;
  end loop;
  return true;
end $$;
