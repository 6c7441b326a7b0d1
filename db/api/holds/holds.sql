create or replace view millrace.holds as
select d.dag_id, h.run_id, n.task_id, h.action::text, h.outcome::text, h.username, h.reason, h.placed_at
from millrace_engine.holds h
join dags d on d.dag_key = h.dag_key
join task_names n on n.task_key = h.task_key
left join runs r on r.dag_key = h.dag_key and r.run_id = h.run_id
where r.run_key is null or exists (
  select from millrace_engine.task_instances ti
  where ti.run_key = r.run_key and ti.task_key = h.task_key and ti.state not in ('success', 'failed', 'upstream_failed', 'skipped')
);

comment on view millrace.holds is 'The tasks that are held, or are to be skipped, and have not ended. See hold_task(), skip_task() and release_task().';
comment on column millrace.holds.run_id is 'Null is every run.';
comment on column millrace.holds.action is 'hold, skip, or pass for a run that was released from a hold on every run.';
comment on column millrace.holds.outcome is 'The state that a skip gives the task: skipped or success.';
comment on column millrace.holds.username is 'Who placed it. Null for the database''s owner.';
