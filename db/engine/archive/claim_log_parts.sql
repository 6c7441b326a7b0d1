-- Gives a scheduler a batch of parts for 5 minutes: those of deleted runs to remove, and, if there is a `base_url`,
-- others to store there. Skips parts that are locked.
create or replace function millrace_engine.claim_log_parts(base_url text, conn_id text, after_seconds float8, batch_size integer)
returns table (part json, is_discarded boolean)
language plpgsql set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  moment timestamptz := current_moment();
begin
  if base_url is not null
    and not exists (select from log_parts p where not p.is_stored and p.claimed_until < moment)
    -- While the archive is down, nothing more piles up.
    and (select count(*) from log_parts p where not p.is_stored and p.error is not null) < batch_size
    -- Two planners would wait on each other's rows.
    and pg_try_advisory_xact_lock(lock_id('log archive'), 0)
  then
    perform plan_log_parts(moment - make_interval(secs => after_seconds), batch_size);
  end if;

  return query
    update log_parts p set
      claimed_until = moment + interval '5 minutes',
      url = case when p.run_key is null then p.url else log_part_url(p, base_url) end,
      conn_id = case when p.run_key is null then p.conn_id else conn_id end
    where p.part_id = any (array(
      select free.part_id from log_parts free
      where (not free.is_stored or free.run_key is null) and free.claimed_until < moment
        and (free.run_key is null or base_url is not null)
      order by free.claimed_until limit batch_size for update skip locked
    ))
    returning describe_log_part(p), p.run_key is null;
end $$;
