create or replace view millrace.callback_logs as
select c.callback_key as callback_id, d.dag_id, r.run_id, n.task_id, c.event, chunk.try_number,
  l.line_number, l.logged_at, l.line
from callback_log_chunks chunk
join callbacks c on c.callback_key = chunk.callback_key
join runs r on r.run_key = c.run_key
join dags d on d.dag_key = r.dag_key
left join task_names n on n.task_key = c.task_key
cross join lines_of(chunk.first_line, chunk.logged_at, chunk.ages, chunk.lines) l
union all
-- Of a late run that had not been made.
select c.callback_key, d.dag_id, a.run_id, null, c.event, chunk.try_number, l.line_number, l.logged_at, l.line
from callback_log_chunks chunk
join callbacks c on c.callback_key = chunk.callback_key
join late_alarms a on a.alarm_key = c.alarm_key
join dags d on d.dag_key = a.dag_key
cross join lines_of(chunk.first_line, chunk.logged_at, chunk.ages, chunk.lines) l
where c.run_key is null;

comment on view millrace.callback_logs is 'What each try of a callback printed, a row for each line, once the try has ended.';
