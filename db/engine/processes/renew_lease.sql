-- Renews a lease unless it was declared lost. Locks only that row.
-- `sweep_in_ms` is how soon sweep_leases() has work, so that a loss is found when the lease ends and not a tick later.
create or replace function millrace_engine.renew_lease(
  process_key integer, was_cut_off boolean, job_pools text[],
  out is_alive boolean, out sweep_in_ms float8, out must_drain boolean
)
language plpgsql set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  moment timestamptz := current_moment();
  steady_since timestamptz;
begin
  update processes p set renewed_at = moment, job_pools = job_pools,
    connected_since = case when was_cut_off or p.renewed_at < moment - p.lease / 2 then moment else p.connected_since end
  where p.process_key = process_key and p.state = 'alive'
  returning p.connected_since into steady_since;
  is_alive := found;
  must_drain := exists (select from drain_requests d where d.process_key = process_key);

  sweep_in_ms := case when exists (select from orphaned_attempts()) then 0 else (
    select 1000 * date_part('epoch', min(lease_end(p, steady_since)) - moment)
    from processes p where p.state = 'alive' and p.process_key <> process_key
  ) end;
end $$;
