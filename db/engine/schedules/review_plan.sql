-- Has the schedulers look at a plan after a change to one of its runs, or plan it as far as `until`.
-- Tries later if the plan is locked.
create or replace function millrace_engine.review_plan(dag_key integer, until timestamptz default null) returns void
language plpgsql set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
begin
  if not try_lock_plan(dag_key) then
    perform try_job_again('review_plan', json_build_object('dagKey', dag_key, 'until', until));
  elsif until is null then
    update plans p set fire_at = least(p.fire_at, current_moment()) where p.dag_key = dag_key and p.is_active;
  else
    update plans p set wanted_until = until, revision = p.revision + 1, extend_at = current_moment()
    where p.dag_key = dag_key and until > coalesce(p.wanted_until, '-infinity');
  end if;
end $$;
