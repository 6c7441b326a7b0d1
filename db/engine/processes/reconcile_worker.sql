-- After a lost reply: makes sure that no earlier exchange can still take effect, then lists what the worker holds.
-- The epoch is null if the worker has been declared lost.
create or replace function millrace_engine.reconcile_worker(worker_key integer, out epoch integer, out held json)
language plpgsql set search_path = millrace_engine, pg_temp set lock_timeout = '2s' as $$
begin
  perform cut_off_exchange(worker_key);
  perform pg_advisory_xact_lock(lock_id('worker'), worker_key);
  update processes p set epoch = p.epoch + 1 where p.process_key = worker_key and p.state = 'alive'
  returning p.epoch into epoch;
  held := (
    select coalesce(json_agg(json_build_object('token', a.token, 'runKey', a.run_key)), '[]')
    from attempts a where a.process_key = worker_key
  );
end $$;
