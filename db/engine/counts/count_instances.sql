-- Brings the totals up to date with a batch of runs that have ended or gone, and returns whether there may be more.
-- It locks no run. One statement has one snapshot, and a change that it can't see leaves a row that it can't delete.
create or replace function millrace_engine.count_instances(batch_size integer default 500) returns boolean
language plpgsql set search_path = millrace_engine, pg_temp set jit = off
set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
as $$
declare
  taken_rows integer;
begin
  if not pg_try_advisory_xact_lock(lock_id('counts'), 0) then
    return false;
  end if;

  with taken as (
    delete from uncounted_runs where ctid = any (array(
      select u.ctid from uncounted_runs u
      where (select r.end_date is null from runs r where r.run_key = u.run_number) is not true limit batch_size
    ))
    returning run_number, dag_key
  ), chosen as (
    select distinct * from taken
  ), earlier as (
    select c.* from chosen, lateral (select * from counted_runs where run_number = chosen.run_number offset 0) c
  ), present as (
    select * from chosen, lateral (
      select array_agg(task_key) as task_keys, array_agg(state) as states, array_agg(count) as counts,
        min(shortest) as shortest, case when every(is_timed) then max(longest) end as longest
      from (
        select ti.task_key, ti.state, count(*)::integer,
          min(duration) as shortest, max(duration) as longest, every(duration is not null) as is_timed
        from task_instances ti, lateral (select ti.end_date - ti.start_date as duration) timed
        where ti.run_key = chosen.run_number group by 1, 2
      ) groups
    ) summary
  ), forgotten as (
    delete from counted_runs where run_number = any (array(select run_number from present where counts is null))
  ), remembered as (
    insert into counted_runs select * from present where counts is not null
    on conflict (run_number) do update set task_keys = excluded.task_keys, states = excluded.states, counts = excluded.counts,
      shortest = excluded.shortest, longest = excluded.longest
  ), added as (
    insert into instance_totals as total
    select dag_key, task_key, state, sum(sign * count)
    from (select *, 1 as sign from present union all select *, -1 from earlier) both_sides,
      unnest(task_keys, states, counts) part (task_key, state, count)
    group by 1, 2, 3
    on conflict (dag_key, task_key, state) do update set count = total.count + excluded.count
  )
  select count(*) into taken_rows from taken;

  if taken_rows > 0 then
    delete from instance_totals where count = 0;
  end if;
  return taken_rows = batch_size;
end $$;
