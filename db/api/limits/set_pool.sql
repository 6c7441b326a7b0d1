create or replace function millrace.set_pool(
  name text, slots integer, description text default null, must_exist boolean default null
) returns void
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  pool_key integer;
begin
  perform authorize('edit_pools');
  if coalesce(length(name), 0) not between 1 and 256 then
    raise invalid_parameter_value using message = 'A pool''s name has 1 to 256 characters', hint = 'Give it a name.';
  elsif slots < -1 then
    raise invalid_parameter_value using
      message = format('A pool can''t have %s slots', slots), hint = 'Give 0 or more, or -1 or null for no limit.';
  end if;
  perform check_length('A description', description);
  pool_key := limit_key_of('pool', name);
  perform check_existence(
    'pool', name, (select l.is_defined from limits l where l.limit_key = pool_key for no key update), must_exist
  );
  update limits l set capacity = nullif(slots, -1), is_defined = true, description = coalesce(description, l.description)
  where l.limit_key = pool_key;
  perform wake_workers(), audit('set_pool', subject => name, details => jsonb_build_object('slots', coalesce(slots, -1)));
end $$;

comment on function millrace.set_pool is
'Creates a pool or changes its size; -1 or null is unlimited. Shrinking it stops nothing: no more tasks start until there is room. must_exist true only changes, and false only creates.';
