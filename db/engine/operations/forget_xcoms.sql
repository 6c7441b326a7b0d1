create or replace function millrace_engine.forget_xcoms(run_key bigint, instances instance[]) returns void
language sql volatile as $$
  delete from xcoms x
  where x.run_key = forget_xcoms.run_key and ((x.task_key, x.map_index) in (select * from unnest(instances))) is true
$$;
