-- Takes task instances out of whatever they were doing, and leaves them blank. A running one is revoked, which has its
-- worker kill it, and stays restarting until that is done. The caller has seized the run, and recounts it afterwards.
create or replace function millrace_engine.withdraw_instances(run_key bigint, targets instance[], reason text) returns void
language plpgsql as $$
#variable_conflict use_variable
declare
  held instance[];
begin
  if cardinality(targets) = 0 then
    return;
  end if;
  -- IS TRUE keeps each IN a hashed lookup, whatever the statistics say.
  delete from ready q where q.run_key = run_key and ((q.task_key, q.map_index) in (select * from unnest(targets))) is true;
  delete from waits w where w.run_key = run_key and ((w.task_key, w.map_index) in (select * from unnest(targets))) is true;
  with revoked as (
    update attempts a set is_revoked = true
    where a.run_key = run_key and ((a.task_key, a.map_index) in (select * from unnest(targets))) is true
    returning a.task_key, a.map_index
  )
  select array_agg(distinct (r.task_key, r.map_index)::instance) into held from revoked r;

  perform kill_deferrals(run_key, targets);
  perform close_tries(run_key, targets, 'none', reason);
  perform close_tries(run_key, held, 'restarting') where held is not null;
  perform wake_workers();
end $$;
