-- A row for schedulers and one for workers. It says nothing of any DAG or host, so monitors get it without a login.
create or replace function millrace_engine.heartbeats()
returns table (role process_role, last_heartbeat timestamptz, is_fresh boolean)
language sql stable set search_path = millrace_engine, pg_temp as $$
  select roles.role, max(p.renewed_at), coalesce(bool_or(is_fresh(p)), false)
  from unnest(enum_range(null::process_role)) roles (role) left join processes p on p.role = roles.role
  group by roles.role order by roles.role
$$;
