create or replace view millrace.task_tries as
select r.dag_id, r.run_id, n.task_id, try.map_index, try.state::text, try.try_number,
  t.pool, try.start_date, try.end_date, try.error, try.end_date - try.start_date as duration,
  v.version_number as dag_version, try.process_key as worker_id, p.hostname, f.fields::jsonb as rendered_fields,
  r.run_key as run_number,
  greatest((
    select c.first_line + cardinality(c.ages) - 1 from log_chunks c
    where (c.run_key, c.task_key, c.map_index, c.try_number) = (try.run_key, try.task_key, try.map_index, try.try_number)
    order by c.first_line desc limit 1
  ), (
    select a.last_line from log_parts a
    where (a.run_key, a.task_key, a.map_index, a.try_number) = (try.run_key, try.task_key, try.map_index, try.try_number)
    order by a.first_line desc limit 1
  ), 0) as log_lines
from runs r
join task_names n on n.dag_key = r.dag_key
-- Lateral, since a join would read every try to find those of one run, and the whole run to find those of one task.
cross join lateral (
  select run_key, task_key, map_index, try_number, version_key, process_key, start_date, end_date, error, state
  from past_tries where run_key = r.run_key and task_key = n.task_key
  union all
  select run_key, task_key, map_index, try_number, version_key, process_key, start_date, end_date, error,
    case state when 'up_for_retry' then 'failed' else state end
  from task_instances where run_key = r.run_key and task_key = n.task_key and process_key is not null
) try
left join tasks t on t.version_key = try.version_key and t.task_key = try.task_key
left join dag_versions v on v.version_key = try.version_key
left join processes p on p.process_key = try.process_key
left join rendered_fields f
  on (f.run_key, f.task_key, f.map_index, f.try_number) = (try.run_key, try.task_key, try.map_index, try.try_number);

comment on view millrace.task_tries is 'Every try that a worker has started, the current one included. Clearing keeps them.';
comment on column millrace.task_tries.rendered_fields is 'The options that held templates, as this try rendered them.';
comment on column millrace.task_tries.log_lines is 'How many lines its log has so far. With read_log(), this gives a long log''s end at once.';
