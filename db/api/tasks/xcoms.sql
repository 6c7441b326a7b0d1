create or replace view millrace.xcoms as
select d.dag_id, r.run_id, n.task_id, x.map_index, x.key collate "default" as key, without_seals(x.value::jsonb) as value
from xcoms x
join runs r on r.run_key = x.run_key
join dags d on d.dag_key = r.dag_key
join task_names n on n.task_key = x.task_key and n.dag_key = d.dag_key;

comment on view millrace.xcoms is 'Values that tasks returned, under the key return_value, or pushed. Secrets in them show as ***. A new try starts with none.';
