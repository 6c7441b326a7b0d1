create or replace view millrace.asset_events as
select
  u.event_key as event_id,
  u.uri,
  u.extra,
  u.emitted_at,
  d.dag_id as source_dag_id,
  r.run_id as source_run_id,
  t.task_id as source_task_id,
  u.map_index as source_map_index,
  millrace_engine.number_for(u.uri) as asset_id
from millrace_engine.asset_updates u
left join millrace_engine.dags d on d.dag_key = u.dag_key
left join millrace_engine.runs r on r.run_key = u.run_key
left join millrace_engine.task_names t on t.task_key = u.task_key;

comment on view millrace.asset_events is 'Each update of an asset. The source is null for one that an application emitted.';
comment on column millrace.asset_events.extra is 'What the emitter said about the update.';
comment on column millrace.asset_events.source_run_id is 'Also null once that run has been deleted.';
