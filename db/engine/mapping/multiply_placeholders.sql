-- Copies each task's placeholder once for each item, and returns the signals that have the copies looked at.
-- An item that ran before its list was made again keeps counting its tries. The caller holds the run's lock.
create or replace function millrace_engine.multiply_placeholders(
  run_key bigint, version_key integer, task_keys integer[], size integer
) returns signal[]
language plpgsql as $$
#variable_conflict use_variable
declare
  original task_instances;
  has_history boolean;
  is_unfinished boolean;
  signals signal[] := '{}';
begin
  for original in delete from task_instances ti where ti.run_key = run_key and ti.task_key = any (task_keys) returning * loop
    has_history := exists (select from past_tries p where p.run_key = run_key and p.task_key = original.task_key);
    insert into task_instances (
      run_key, task_key, map_index, state, direct_pending, required_pending, upstream_states, is_derived,
      end_date, error, try_number, cleared_tries
    )
    select run_key, original.task_key, n, original.state, original.direct_pending, original.required_pending,
      original.upstream_states, original.is_derived, original.end_date, original.error, tries.made, tries.made
    from generate_series(0, size - 1) n
    cross join lateral (
      select case when has_history then last_past_try(run_key, original.task_key, n) else 0 end offset 0
    ) tries (made);

    is_unfinished := state_bit(original.state) = 0;
    insert into mapped_tasks values (run_key, original.task_key, size * is_unfinished::integer, state_bit(original.state));
    if is_unfinished then
      update runs r set unfinished = r.unfinished + size - 1 where r.run_key = run_key;
      signals := array_append(signals, (run_key, version_key, original.task_key, -1, 0, 0, 0)::signal);
    end if;
  end loop;
  return signals;
end $$;
