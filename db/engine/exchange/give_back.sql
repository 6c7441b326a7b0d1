-- Undoes a claim that its worker never started, so that it uses no try. The caller holds the run's lock.
create or replace function millrace_engine.give_back(claimed transition) returns void
language plpgsql as $$
begin
  update task_instances ti set
    try_number = ti.try_number - 1, process_key = null, version_key = null,
    start_date = null, first_start_date = nullif(ti.first_start_date, ti.start_date)
  where (ti.run_key, ti.task_key, ti.map_index) = (claimed.run_key, claimed.task_key, claimed.map_index)
    and ti.resume is null;
  perform enqueue(array[claimed]);
end $$;
