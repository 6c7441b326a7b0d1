-- Moves a run to its DAG's latest version. Tasks that are gone leave only their tries, new ones are added, and one
-- whose mapping has changed starts over. The caller has seized the run, and resumes it afterwards.
create or replace function millrace_engine.upgrade_run(run_key bigint) returns void
language plpgsql as $$
#variable_conflict use_variable
declare
  run runs := (select r from runs r where r.run_key = run_key);
  latest integer := (select d.version_key from dags d where d.dag_key = run.dag_key);
  old_keys integer[] := array(select t.task_key from tasks t where t.version_key = run.version_key);
  reshaped integer[];
  undone instance[];
begin
  if latest = run.version_key then
    return;
  end if;
  perform check_params(latest, run.conf);

  with shapes as (
    select t.version_key, t.task_key, case when t.scope_key is not null
      then array_agg(concat(t.task_key, t.expansion)) over (
        partition by t.version_key, t.scope_key order by t.task_key rows between unbounded preceding and unbounded following
      ) end as shape
    from tasks t where t.version_key in (run.version_key, latest)
  )
  select array_agg(differing.task_key) into reshaped from (
    select task_key, shape from shapes s where s.version_key = run.version_key
    except
    select task_key, shape from shapes s where s.version_key = latest
  ) differing;

  undone := existing_instances(run_key, array(select (k, -1)::instance from unnest(reshaped) k));
  perform blank_instances(run_key, whole_clear(run_key, undone));
  perform collapse_tasks(run_key, array(select distinct i.task_key from unnest(undone) i));
  delete from task_instances ti
  where ti.run_key = run_key and ti.task_key = any (reshaped)
    and not exists (select from tasks t where t.version_key = latest and t.task_key = ti.task_key);

  -- Edges, rules and limits may all have changed, so whatever has not run is decided again.
  perform reopen_dependents(run_key, array(select (k, -1)::instance from unnest(old_keys) k));
  update runs r set version_key = latest where r.run_key = run_key;
  update attempts a set version_key = latest where a.run_key = run_key;
  perform add_instances(run_key, latest, run.logical_date, array(
    select t.task_key from tasks t where t.version_key = latest except select unnest(old_keys)
  ));
  -- A task that an earlier upgrade took out has tries already.
  update task_instances ti set (try_number, cleared_tries) = (
    select made, made from last_past_try(run_key, ti.task_key, -1) made
  )
  where ti.run_key = run_key and ti.task_key not in (select unnest(old_keys));
  perform arm_slas(run_key), arm_run_timeout(run_key);
end $$;
