create or replace function millrace_engine.check_processes() returns setof problem
language sql as $$
  select 'no_' || role, role::text, format('No %s is running', role), format('Start `millrace %s`', role), null::integer, true
  from unnest(enum_range(null::process_role)) roles (role)
  where not exists (select from processes p where p.state = 'alive' and p.role = roles.role)
  union all
  select 'stale_' || p.role, format('%s (pid %s)', p.hostname, p.pid),
    format('Its last heartbeat was at %s', p.renewed_at),
    'If it is dead, its work is taken over when its lease ends', null, true
  from processes p where p.state = 'alive' and not is_fresh(p)
$$;
