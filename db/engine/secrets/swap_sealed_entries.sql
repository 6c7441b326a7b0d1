-- Replaces the sealed values of variables and connections. `swaps` has the new ones, by the old.
create or replace function millrace_engine.swap_sealed_entries(swaps jsonb) returns void
language sql set search_path = millrace_engine, pg_temp as $$
  update variables set sealed_value = swaps ->> sealed_value where swaps ? sealed_value;
  update connections set sealed_password = swaps ->> sealed_password where swaps ? sealed_password;
  update connections set sealed_extra = swaps ->> sealed_extra where swaps ? sealed_extra;
$$;
