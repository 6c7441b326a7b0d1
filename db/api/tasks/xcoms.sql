-- The joins are written as in task_instances, and for the same reasons.
create or replace view millrace.xcoms as
select r.dag_id, r.run_id, n.task_id, x.map_index, x.key collate "default" as key, as_shown(x.value::jsonb) as value,
  r.logical_date, r.run_key as run_number
from runs r
join xcoms x on x.run_key = greatest(r.run_key)
left join task_names n on n.task_key = x.task_key and n.dag_key between r.dag_key and r.dag_key;

comment on view millrace.xcoms is 'Values that tasks returned, under the key return_value, or pushed. Secrets in them show as ***. A new try starts with none.';
comment on column millrace.xcoms.logical_date is 'Its run''s. Filter or order by this or run_number, and a search across runs reads only those that it needs.';
