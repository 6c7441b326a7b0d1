-- Open requests that no user could decide.
create or replace function millrace_engine.check_approvals() returns setof problem
language sql as $$
  select 'no_approver', a.role, format('%s: %s requests wait', o.detail, a.requests), o.remedy, a.dag_key, true
  from (
    select r.dag_key, a.role, a.barred_user, count(*) as requests
    from approval_requests a join runs r using (run_key) where a.state = 'pending' group by 1, 2, 3
  ) a
  cross join approval_obstacle(a.role, a.barred_user) o
$$;
