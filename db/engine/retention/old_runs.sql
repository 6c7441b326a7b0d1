-- The runs of a DAG that ended before a moment and that nothing still needs, oldest first.
create or replace function millrace_engine.old_runs(dag_key integer, before timestamptz, most integer) returns setof bigint
language plpgsql stable as $$
#variable_conflict use_variable
declare
  now_at timestamptz := current_moment();
  looks_back boolean := exists (select from dag_versions v where v.dag_key = dag_key and v.depends_on_past);
  -- A changed schedule goes on from the first, and prev_data_interval_end_success is read from the second.
  landmarks bigint[] := array(
    (select r.run_key from runs r where r.dag_key = dag_key and r.run_type = 'scheduled' order by r.logical_date desc limit 1)
    union all
    (select r.run_key from runs r where r.dag_key = dag_key and r.run_type in ('scheduled', 'backfill') and r.state = 'success'
     order by r.logical_date desc limit 1)
  );
  -- Catch-up has yet to come to the intervals after this, and leaves out only those whose runs it finds.
  caught_up_to timestamptz := coalesce((
    select greatest(p.passed_logical_date, p.covered_until - interval '1 ms', '-infinity') from plans p
    where p.dag_key = dag_key and p.catches_up
  ), 'infinity');
  live_backfills integer[] := array(
    select b.backfill_key from backfill_orders b where b.dag_key = dag_key and b.stage in ('planning', 'feeding')
    union
    select r.backfill_key from runs r where r.dag_key = dag_key and r.state in ('queued', 'running') and r.backfill_key is not null
  );
begin
  return query
    select r.run_key from runs r
    where r.dag_key = dag_key and r.logical_date < before and r.end_date < before
      and r.run_key <> all (landmarks) and coalesce(r.backfill_key, 0) <> all (live_backfills)
      and (r.run_type not in ('scheduled', 'backfill') or (r.logical_date <= caught_up_to and r.data_interval_end <= now_at))
      and r.run_key not in (select a.run_key from attempts a)
      and (select true from callbacks c where c.run_key = r.run_key and c.state = 'queued' limit 1) is null
      and not (looks_back and is_looked_back_on(r, before))
    order by r.logical_date, r.run_key limit most;
end $$;
