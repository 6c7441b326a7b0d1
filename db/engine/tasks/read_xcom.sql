-- A task instance's state and one of its XComs. Without a map index, a mapped task gives the list of its items'
-- values in order, and the state of the item that is furthest from success. A skipped item is just left out.
create or replace function millrace_engine.read_xcom(
  run_key bigint, task_key integer, key text, map_index integer,
  out state task_state, out is_list boolean, out value json
)
language plpgsql stable as $$
#variable_conflict use_variable
declare
  has_skipped boolean;
begin
  select true, m.states & state_bit('skipped') > 0, case
    when m.states & state_bit('failed') > 0 then 'failed'
    when m.states & state_bit('upstream_failed') > 0 then 'upstream_failed'
    when m.unfinished > 0 then 'running'
    when m.states = state_bit('skipped') then 'skipped'
    else 'success' end
  into is_list, has_skipped, state
  from mapped_tasks m where m.run_key = run_key and m.task_key = task_key and map_index is null;

  if found then
    value := coalesce((
      select json_agg(x.value order by x.map_index) from xcoms x
      where x.run_key = run_key and x.task_key = task_key and x.key = key
        -- One that was marked as skipped still has its values.
        and (not has_skipped or 'skipped' <> (
          select ti.state from task_instances ti where (ti.run_key, ti.task_key, ti.map_index) = (run_key, task_key, x.map_index)
        ))
    ), '[]');
    return;
  end if;

  is_list := false;
  map_index := coalesce(map_index, -1);
  state := (
    select ti.state from task_instances ti
    where ti.run_key = run_key and ti.task_key = task_key and ti.map_index in (map_index, -1)
  );
  value := (select x.value from xcoms x where (x.run_key, x.task_key, x.map_index, x.key) = (run_key, task_key, map_index, key));
end $$;
