-- Versions that were replaced before a moment and that no run, try or backfill uses, apart from the runs that are `leaving`.
create or replace function millrace_engine.old_versions(dag_keys integer[], before timestamptz, leaving bigint[])
returns setof integer
language sql stable as $$
  with replaced as (
    select v.dag_key, v.version_key from dag_versions v
    where v.dag_key = any (dag_keys) and exists (
      select from dag_versions l
      where l.dag_key = v.dag_key and l.version_number > v.version_number
        -- A transaction that is still open may have triggered a run of one that was replaced lately.
        and l.created_at < least(before, (select current_moment() - interval '1 day'))
    )
  ), staying as (
    select r.run_key, r.dag_key, r.version_key from runs r
    where r.dag_key in (select dag_key from replaced)
      and not exists (select from unnest(leaving) l (run_key) where l.run_key = r.run_key)
  ), unpinned as (
    select dag_key, version_key from replaced except select dag_key, version_key from staying
  )
  select version_key from unpinned
  except
  select used.version_key from staying s, lateral (
    select t.version_key from past_tries t where t.run_key = s.run_key
    union all select ti.version_key from task_instances ti where ti.run_key = s.run_key
    union all select c.version_key from callbacks c where c.run_key = s.run_key
  ) used
  -- A run that was moved to a newer version has tries of older ones.
  where s.dag_key in (select dag_key from unpinned)
  except
  select b.version_key from backfill_orders b where b.stage in ('planning', 'feeding')
  except
  select d.version_key from dags d
$$;
