-- Changes the plan of weekly_kpis in each way that an operator can.
create temporary table next_runs as
select dag_id, run_id, run_at, row_number() over (order by run_at) as place from millrace.upcoming_runs where dag_id = 'weekly_kpis';

select millrace.hold_task(dag_id, run_id, 'send_mail', 'Finance wants to see the figures first') from next_runs where place = 1;
select millrace.move_run(dag_id, run_id, run_at + interval '1 day', 'Warehouse upgrade') from next_runs where place = 2;
select millrace.skip_run(dag_id, run_id, 'Company retreat') from next_runs where place = 3;
