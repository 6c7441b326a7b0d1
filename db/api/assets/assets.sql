create or replace view millrace.assets as
with consumers as (
  select s.uri, array_agg(d.dag_id order by d.dag_id) as dag_ids
  from millrace_engine.asset_subscriptions s join millrace_engine.dags d on d.dag_key = s.dag_key
  group by s.uri
), producers as (
  select outlet collate "C" as uri, array_agg(distinct d.dag_id order by d.dag_id) as dag_ids
  from millrace_engine.dags d join millrace_engine.tasks t on t.version_key = d.version_key, unnest(t.outlets) outlet
  where not d.is_removed
  group by 1
), events as (
  select u.uri, max(u.emitted_at) as last_event_at from millrace_engine.asset_updates u group by u.uri
)
select
  uri,
  coalesce(p.dag_ids, '{}') as producing_dags,
  coalesce(c.dag_ids, '{}') as consuming_dags,
  e.last_event_at,
  millrace_engine.number_for(uri) as asset_id
from consumers c full join producers p using (uri) full join events e using (uri);

comment on view millrace.assets is 'Every asset that a task updates, a DAG is scheduled on, or an event has named.';
comment on column millrace.assets.asset_id is 'Follows from the URI, so it never changes.';
