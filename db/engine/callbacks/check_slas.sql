-- The job that notes each task which had not succeeded or been skipped by its deadline, once. Locks no run.
create or replace function millrace_engine.check_slas(payload json) returns void
language plpgsql set search_path = millrace_engine, pg_temp as $$
declare
  target bigint := payload ->> 'runKey';
  late record;
begin
  for late in
    select s.*, ti.map_index from sla_deadlines(target) s
    cross join lateral (
      select ti.map_index from task_instances ti
      where ti.run_key = target and ti.task_key = s.task_key
        and ti.state <> 'skipped' and (ti.state <> 'success' or ti.end_date > s.deadline)
      order by ti.map_index limit 1
    ) ti
    where s.deadline <= current_moment()
  loop
    insert into sla_misses values (target, late.task_key, late.deadline) on conflict do nothing;
    if found and late.has_callback then
      perform queue_callback(target, late.task_key, late.map_index, 'sla_miss');
    end if;
  end loop;
end $$;
