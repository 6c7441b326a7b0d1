-- Whoever clears a task that was skipped in advance, for this run alone, wants it to run. The caller has seized the run.
create or replace function millrace_engine.forget_used_skips(run_key bigint, targets instance[]) returns void
language plpgsql as $$
#variable_conflict use_variable
declare
  run runs := (select r from runs r where r.run_key = run_key);
begin
  delete from holds h
  where h.dag_key = run.dag_key and h.run_id = run.run_id and h.action = 'skip' and h.task_key in (
    select ti.task_key from rows_of(run_key, targets) ti where state_bit(ti.state) > 0 and not ti.is_derived
  );
end $$;
