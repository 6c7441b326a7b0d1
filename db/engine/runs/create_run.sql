-- Queues a run of the DAG's current version. Returns null if it has one with that id, or for that interval.
-- Locks nothing that exists already.
create or replace function millrace_engine.create_run(
  dag_key integer, run_type run_type, run_id text, logical_date timestamptz,
  interval_start timestamptz, interval_end timestamptz, conf jsonb,
  backfill_key integer default null, only_task_keys integer[] default null
) returns bigint
language plpgsql as $$
#variable_conflict use_variable
declare
  version record;
  new_key bigint;
  task_count integer;
begin
  select d.dag_id, d.overlap, d.key_path, v.version_key, v.has_slas,
    (select count(*) from tasks t where t.version_key = v.version_key) as task_count
  into strict version
  from dags d join dag_versions v on v.version_key = d.version_key where d.dag_key = dag_key;

  conf := coalesce(conf, '{}');
  if conf <> '{}' then
    perform check_conf(conf);
  end if;
  perform check_params(version.version_key, conf);

  insert into runs as r (
    dag_key, version_key, backfill_key, unfinished, run_type, logical_date,
    data_interval_start, data_interval_end, queued_at, dag_id, run_id, conf, triggered_by, triggering_user,
    gate, concurrency_key
  ) values (
    dag_key, version.version_key, backfill_key, version.task_count, run_type, logical_date,
    interval_start, interval_end, current_moment(), version.dag_id, run_id, conf,
    case run_type when 'manual' then caller_door() end, case run_type when 'manual' then caller_name() end,
    case when version.overlap <> 'queue' and run_type in ('manual', 'scheduled') then 'overlap'::run_gate else 'open' end,
    case when version.key_path is not null then key_value(version.key_path, version.version_key, conf, null) end
  )
  on conflict do nothing
  returning r.run_key into new_key;
  if new_key is null then
    return null;
  end if;

  task_count := add_instances(new_key, version.version_key, logical_date, only_task_keys);
  if task_count < version.task_count then
    perform recount(new_key);
  end if;
  if version.has_slas then
    perform arm_slas(new_key);
  end if;
  perform request_dags(array[dag_key]);
  return new_key;
end $$;
