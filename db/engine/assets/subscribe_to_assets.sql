-- Replaces a DAG's subscriptions with those of the schedule, which is null for none.
create or replace function millrace_engine.subscribe_to_assets(dag_key integer, schedule jsonb) returns void
language plpgsql as $$
#variable_conflict use_variable
begin
  delete from asset_subscriptions s where s.dag_key = dag_key;
  insert into asset_subscriptions
  select uri, dag_key,
    tstzrange((schedule ->> 'startDate')::timestamptz, (schedule ->> 'endDate')::timestamptz, '[]')
  from asset_uris(schedule -> 'assets') uri;
  -- The events that are waiting may meet the new condition.
  if exists (select from asset_deliveries e where e.dag_key = dag_key) then
    perform request_dags(array[dag_key]);
  end if;
end $$;
