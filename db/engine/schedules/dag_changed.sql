-- Brings a DAG's plan and asset subscriptions in line with its version, and with being paused or removed.
-- Called in the transaction that changes any of those. Locks the plan, which no worker needs.
create or replace function millrace_engine.dag_changed(dag_key integer) returns void
language plpgsql set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  dag record;
  plan plans;
begin
  select d.version_key, d.is_removed, not (d.is_paused or d.is_removed) as is_active, v.schedule,
    v.version_number, v.schedule #>> '{timetable,calendar}' as calendar
  into dag
  from dags d join dag_versions v on v.version_key = d.version_key
  where d.dag_key = dag_key;
  if not found then
    return;
  end if;

  perform subscribe_to_assets(dag_key, case when not dag.is_removed then dag.schedule end);
  if exists (select from runs r where r.dag_key = dag_key and r.data_interval_start is null) then
    perform add_jobs(array[('resolve_intervals', json_build_object('dagKey', dag_key), null)::job]);
  end if;

  if not dag.schedule ? 'timetable' then
    delete from plans p where p.dag_key = dag_key;
    if found then
      delete from plan_changes c where c.dag_key = dag_key and not c.is_done;
      perform request_dags(array[dag_key]);
    end if;
    return;
  end if;

  dag.schedule := dag.schedule - 'summary' - 'assets';
  select * into plan from plans p where p.dag_key = dag_key for no key update;
  if found then
    perform revise_plan(plan, dag.version_key, dag.schedule, dag.is_active);
  else
    insert into plans (
      dag_key, version_key, schedule, is_active, resumed_at, resume_reason, covered_until, extend_at, calendar_edit_key
    ) values (
      dag_key, dag.version_key, dag.schedule, dag.is_active, current_moment(), 'new',
      -- Both functions are planned at each call, which a deploy of many new DAGs need not pay for.
      case when dag.version_number > 1 then scheduled_until(dag_key) end, current_moment(),
      case when dag.calendar is null then 0 else last_calendar_edit(dag.calendar) end
    );
  end if;

  -- One job serves all the DAGs that a transaction changes.
  if current_setting('millrace.plans_woken_by', true) is distinct from pg_current_xact_id()::text then
    perform set_config('millrace.plans_woken_by', pg_current_xact_id()::text, true);
    perform add_jobs(array[('tend_plans', '{}', null)::job]);
  end if;
end $$;
