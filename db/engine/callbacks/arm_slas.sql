create or replace function millrace_engine.arm_slas(run_key bigint) returns void
language sql volatile as $$
  select add_jobs(array(
    select ('check_slas', json_build_object('runKey', run_key), s.deadline)::job
    from sla_deadlines(run_key) s group by s.deadline
  ))
$$;
