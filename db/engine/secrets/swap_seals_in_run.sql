-- Replaces sealed texts in what a run's tasks have passed on. It seizes the run, so that no worker writes meanwhile.
create or replace function millrace_engine.swap_seals_in_run(run_key bigint, swaps jsonb) returns void
language plpgsql set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  has_seal constant text := '%"millrace-sealed:%';
begin
  perform seize_run(run_key);
  update runs r set conf = swap_seals(r.conf::text, swaps)::jsonb where r.run_key = run_key and r.conf::text like has_seal;
  update xcoms x set value = swap_seals(x.value::text, swaps)::json where x.run_key = run_key and x.value::text like has_seal;
  update mapped_items i set item = swap_seals(i.item::text, swaps)::json where i.run_key = run_key and i.item::text like has_seal;
  update task_instances ti set resume = swap_seals(ti.resume::text, swaps)::json
  where ti.run_key = run_key and ti.resume::text like has_seal;
  update callbacks c set saved_state = swap_seals(c.saved_state::text, swaps)::json
  where c.run_key = run_key and c.saved_state::text like has_seal;
end $$;
