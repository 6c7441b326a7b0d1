-- The runs of a DAG that are due, by the time of any move, and that no scheduler has made yet.
create or replace function millrace_engine.unmade_runs(dag_key integer, moment timestamptz) returns setof timed_run
language plpgsql stable rows 1 set plan_cache_mode = force_generic_plan as $$
#variable_conflict use_variable
begin
  return query
    select dag_key, null::bigint, planned_run_id(p, n.planned), (n.planned).logical_date, (n.planned).interval_end,
      (n.planned).run_at, null::timestamptz, null::timestamptz, 'unmade'
    from plans p, (
      select u.planned from as_planned_runs u where u.dag_key = dag_key and u.run_at <= moment
      union all
      select (c.dag_key, c.logical_date, c.interval_end, c.run_at, null, null)::planned_runs from changed_runs c
      where c.dag_key = dag_key and c.run_at <= moment and not c.is_skipped
    ) n
    where p.dag_key = dag_key and p.is_active
      -- One that a later run has overtaken is late all the same.
      and not is_passed_over(p, n.planned, null, moment)
      and not exists (
        select from runs r
        where (r.dag_key, r.logical_date) = (dag_key, planned_run_date(p, n.planned)) and r.run_type in ('scheduled', 'backfill')
      );
end $$;
