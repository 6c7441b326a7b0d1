create or replace view millrace.health as
select p.problem, p.subject, p.detail, p.remedy, p.dag_id, p.stops_work from find_problems() p;

comment on view millrace.health is 'What is wrong now, a row for each problem, with what to do. It is empty when all is well.';
comment on column millrace.health.problem is 'Its kind, such as no_worker, missing_pool, schedule_lag or old_transaction.';
comment on column millrace.health.subject is 'The process, pool, queue, DAG, file, session or table that has it.';
comment on column millrace.health.dag_id is 'Set when it is about one DAG.';
comment on column millrace.health.stops_work is 'It can keep runs or tasks from starting.';
