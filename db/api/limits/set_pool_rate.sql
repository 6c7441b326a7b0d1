create or replace function millrace.set_pool_rate(name text, starts integer, per interval default null) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
begin
  perform authorize('edit_pools');
  if starts < 1 then
    raise invalid_parameter_value using
      message = format('A rate can''t allow %s starts', starts), hint = 'Give 1 or more, or null for no rate. To close the pool, give it 0 slots.';
  elsif starts is not null and (per between interval '1 millisecond' and interval '366 days') is not true then
    raise invalid_parameter_value using
      message = format('A rate''s period is from a millisecond to 366 days, not %s', coalesce(per::text, 'null')),
      hint = 'Write it like set_pool_rate(''api'', 100, ''1 minute'').';
  end if;
  -- In seconds, so that a day is the same in every session's zone.
  update limits l set rate_starts = starts, rate_period = case when starts is not null then make_interval(secs => extract(epoch from per)) end
  where l.kind = 'pool' and l.name = name and l.is_defined;
  perform check_existence('pool', name, found, true);
  perform wake_workers(), audit('set_pool_rate', subject => name, details => jsonb_build_object('starts', starts, 'per', per));
end $$;

comment on function millrace.set_pool_rate is
'Lets at most this many of a pool''s tasks start in any stretch of that length, across all DAGs and workers. Null starts lifts the rate.';
