-- Spreads the runs that have just caught up over the weeks that they stand for, with their tasks one after another.
set search_path = millrace_engine;

create temporary table retimed as
with lengths as (
  select ti.run_key, ti.task_key, ti.map_index, ti.start_date as real_start,
    coalesce(case r.run_type when 'scheduled' then r.data_interval_end end,
      now() - interval '1 day' * (dense_rank() over (partition by r.dag_key order by r.run_key desc) - 0.5)) as run_start,
    make_interval(secs => (20 + ti.task_key * 37 % 200) * (0.5 + abs(hashint8(ti.run_key)) % 100 / 90.0)) as length
  from task_instances ti join runs r using (run_key)
  where r.end_date is not null and ti.start_date is not null
)
select *, least(run_start, now() - interval '30 minutes') + sum(length) over (partition by run_key order by real_start, task_key, map_index) as ended
from lengths;

update task_instances ti set first_start_date = ended - length, start_date = ended - length, end_date = ended
from retimed t where (t.run_key, t.task_key, t.map_index) = (ti.run_key, ti.task_key, ti.map_index);

update log_chunks c set logged_at = ended
from retimed t where (t.run_key, t.task_key, t.map_index) = (c.run_key, c.task_key, c.map_index);

update runs r set queued_at = began, start_date = began, end_date = ended
from (select run_key, min(ended - length) as began, max(ended) as ended from retimed group by run_key) t
where t.run_key = r.run_key;
