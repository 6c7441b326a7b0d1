-- Everything that keeps a task instance from running, or one row that says why nothing does.
create or replace function millrace_engine.instance_reasons(run runs, ti task_instances) returns setof waiting_reason
language plpgsql stable as $$
declare
  queued ready;
  reasons waiting_reason[];
begin
  if state_bit(ti.state) > 0 or ti.state = 'running' then
    return next (
      case ti.state when 'running' then 'running' else 'ended' end,
      format('It isn''t waiting: it %s', case ti.state when 'running' then 'is running' else 'has ended as ' || ti.state end),
      jsonb_build_object('state', ti.state), null
    )::waiting_reason;
    return;
  end if;

  reasons := array(select r from pause_reasons(run.dag_key) r)
    || array(select r from hold_reasons(hold_on(run.run_key, ti.task_key)) r where ti.resume is null);
  if run.state = 'queued' then
    reasons := reasons || array(select r from admission_reasons(run) r);
  end if;
  case ti.state
    when 'none' then
      reasons := reasons || array(select r from dependency_reasons(run, ti) r);
    when 'restarting' then
      reasons := reasons || ('killing', 'It was cleared, and runs again once its last try has been killed', '{}', null)::waiting_reason;
    when 'queued' then
      select * into queued from ready q where (q.run_key, q.task_key, q.map_index) = (ti.run_key, ti.task_key, ti.map_index);
      queued.lane := queued.lane[1 + (queued.lane[1] < 0)::integer:];
      reasons := reasons || array(select r from limit_reasons(queued) r) || array(select r from worker_reasons(queued.lane) r);
    else
      reasons := reasons || array(select r from deferral_reasons(ti) r);
  end case;

  if reasons <> '{}' then
    return query select * from unnest(reasons);
  elsif exists (select from processes p where p.state = 'alive' and p.role = 'worker') then
    return next ('next_in_line', 'Nothing is in its way, and it goes on when a worker comes to it', '{}', null)::waiting_reason;
  else
    return next ('no_worker', 'It can''t go on, since no worker is running', '{}', null)::waiting_reason;
  end if;
end $$;
