create or replace view millrace.task_logs as
select d.dag_id, r.run_id, n.task_id, c.map_index, c.try_number, l.line_number, l.logged_at, l.line
from log_chunks c
join runs r on r.run_key = c.run_key
join dags d on d.dag_key = r.dag_key
join task_names n on n.task_key = c.task_key and n.dag_key = d.dag_key
cross join lines_of(c.first_line, c.logged_at, c.ages, c.lines) l;

comment on view millrace.task_logs is
'What each try printed, a row for each line, within a second of its being written. Order by line_number, which starts at 1. Archived lines are not here: see read_log().';
