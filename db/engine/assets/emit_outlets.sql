-- Records an event for each outlet of a task instance that has succeeded. `extras` is by URI. Takes no lock.
create or replace function millrace_engine.emit_outlets(
  run_key bigint, task_key integer, map_index integer, uris text[], extras json
) returns void
language plpgsql as $$
#variable_conflict use_variable
begin
  perform record_asset_event(o.uri, extras -> o.uri, r, task_key, map_index)
  from runs r, (select distinct unnest(uris) as uri) o
  where r.run_key = run_key;
end $$;
