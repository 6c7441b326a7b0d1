create or replace view millrace.asset_triggers as
select d.dag_id, x.run_id, u.event_key as event_id, u.uri, u.emitted_at, millrace_engine.number_for(u.uri) as asset_id
from (
  select e.dag_key, null as run_id, e.event_key from millrace_engine.asset_deliveries e
  union all
  select r.dag_key, r.run_id, c.event_key
  from millrace_engine.consumed_events c join millrace_engine.runs r on r.run_key = c.run_key
) x
join millrace_engine.dags d on d.dag_key = x.dag_key
join millrace_engine.asset_updates u on u.event_key = x.event_key;

comment on view millrace.asset_triggers is
  'The events that reached each DAG, and the run that consumed them. run_id is null while an event waits.';
