-- Has whoever waits on these runs look again. They look once this transaction's changes can be seen.
create or replace function millrace_engine.tell_observers(run_keys bigint[]) returns void
language plpgsql as $$
begin
  insert into dag_requests (dag_key) select distinct r.dag_key from runs r where r.run_key = any (run_keys);

  perform add_jobs(array(
    select ('wake_watchers', json_build_object('watchedRunKey', r.run_key), null)::job
    from runs r
    where r.run_key = any (run_keys) and exists (select from watchers_of(r.dag_key, r.run_id, r.logical_date))
  ));
end $$;
