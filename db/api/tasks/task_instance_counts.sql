-- The totals, with each uncounted run's share in them replaced by what it has now.
create or replace view millrace.task_instance_counts as
select d.dag_id, n.task_id, nullif(part.state, 'none')::text as state, sum(part.count)::bigint as count
from (
  select t.dag_key, t.task_key, t.state, t.count from instance_totals t
  union all
  select u.dag_key, change.task_key, change.state, sum(change.count)::bigint
  from (select distinct dag_key, run_number from uncounted_runs) u
  cross join lateral (
    select ti.task_key, ti.state, 1 as count from task_instances ti where ti.run_key = u.run_number
    union all
    select unnest(c.task_keys), unnest(c.states), -unnest(c.counts) from counted_runs c where c.run_number = u.run_number
  ) change
  group by 1, 2, 3
) part
join task_names n on n.task_key = part.task_key
join dags d on d.dag_key = part.dag_key
group by 1, 2, 3 having sum(part.count) > 0;

comment on view millrace.task_instance_counts is
'How many instances each task has in each state, over all runs. It is exact, and unlike counting task_instances takes no longer on a long history.';
comment on column millrace.task_instance_counts.state is 'As in task_instances.';
