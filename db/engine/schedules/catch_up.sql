-- Has fire_plans() look again at a plan that had stopped for want of room. Tries later if the plan is locked.
create or replace function millrace_engine.catch_up(dag_key integer) returns void
language plpgsql set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
begin
  if try_lock_plan(dag_key) then
    update plans p set fire_at = least(p.fire_at, current_moment()) where p.dag_key = dag_key and p.is_active;
  else
    perform try_job_again('catch_up', json_build_object('dagKey', dag_key));
  end if;
end $$;
