create or replace function millrace.delete_pool(name text) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
begin
  perform authorize('edit_pools');
  perform audit('delete_pool', subject => name);
  if name = 'default_pool' then
    raise invalid_parameter_value using
      message = 'default_pool can''t be deleted', hint = 'To lift its limit, set its slots to null.';
  end if;
  update limits l set capacity = 0, is_defined = false, description = null, rate_starts = null, rate_period = null
  where l.kind = 'pool' and l.name = name and l.is_defined;
  if not found then
    raise no_data_found using message = format('There is no pool %L', name), hint = 'See millrace.pools.';
  end if;
end $$;

comment on function millrace.delete_pool is 'Deletes a pool. Tasks that name it wait until it exists again, and millrace.health says so.';
