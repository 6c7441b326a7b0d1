-- Begins a change to a 'variable' or a 'connection': checks the caller and the name, and locks its row.
-- Returns whether it exists. must_exist true or false insists on the answer.
create or replace function millrace_engine.lock_entry(kind text, name text, must_exist boolean) returns boolean
language plpgsql as $$
declare
  does_exist boolean;
begin
  perform authorize(case kind when 'variable' then 'edit_variables' else 'edit_connections' end);
  if coalesce(length(name), 0) not between 1 and 250 then
    raise invalid_parameter_value using
      message = format('A %s''s %s has 1 to 250 characters', kind, case kind when 'variable' then 'key' else 'id' end),
      hint = 'Give it a name of that length.';
  end if;
  if kind = 'variable' then
    perform from variables v where v.key = name for update;
  else
    perform from connections c where c.conn_id = name for update;
  end if;
  does_exist := found;
  perform check_existence(kind, name, does_exist, must_exist);
  return does_exist;
end $$;
