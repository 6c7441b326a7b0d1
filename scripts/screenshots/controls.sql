-- Sets up the month-end close, and starts a run that comes to wait for its approval.
select millrace.import_calendar('japan', jsonb_agg(jsonb_build_object('day', concat(year, day), 'name', name)))
from generate_series(extract(year from now())::integer, extract(year from now())::integer + 1) year,
  (values ('-01-01', '元日'), ('-02-11', '建国記念の日'), ('-04-29', '昭和の日'), ('-05-03', '憲法記念日'), ('-11-03', '文化の日')) h (day, name);
select millrace.create_role('Controller');
select millrace.grant_role('admin', 'Controller');
select millrace.unpause_dag('month_end_close');
select millrace.trigger_dag('month_end_close', run_id => 'rehearsal');
select millrace.set_pool_rate('warehouse', 100, '1 minute');
select millrace.hold_task('churn_model', null, 'score', 'The new features are under review');
