-- Records an event and delivers it to the DAGs that wait for its asset and aren't paused. Only inserts.
create or replace function millrace_engine.record_asset_event(
  uri text, extra json, source runs default null, task_key integer default null, map_index integer default null
) returns bigint
language plpgsql as $$
#variable_conflict use_variable
declare
  now_at timestamptz := date_trunc('milliseconds', current_moment());
  new_key bigint;
  consumers integer[] := array(
    select s.dag_key from asset_subscriptions s join dags d on d.dag_key = s.dag_key
    where s.uri = uri and s.during @> now_at and not d.is_paused
  );
begin
  insert into asset_updates as u (
    uri, extra, emitted_at, dag_key, run_key, task_key, map_index, interval_start, interval_end
  ) values (
    uri, coalesce(extra, '{}'), now_at, source.dag_key, source.run_key, task_key, map_index,
    source.data_interval_start, source.data_interval_end
  ) returning u.event_key into new_key;
  insert into asset_deliveries select unnest(consumers), uri, new_key;
  perform request_dags(consumers);
  return new_key;
end $$;
