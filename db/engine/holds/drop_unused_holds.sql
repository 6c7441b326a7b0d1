-- Removes the holds on runs that a plan has gone past without making them. Skips any that someone is changing.
create or replace function millrace_engine.drop_unused_holds(plan plans) returns void
language plpgsql as $$
begin
  delete from holds where ctid = any (array(
    select h.ctid from holds h
    where h.dag_key = plan.dag_key and h.run_id between 'scheduled__' and run_id_for('scheduled', plan.passed_logical_date)
      and not exists (select from runs r where (r.dag_key, r.run_id) = (h.dag_key, h.run_id))
      and not exists (select from changed_runs c where (c.dag_key, c.run_id) = (h.dag_key, h.run_id))
    for update skip locked
  ));
end $$;
