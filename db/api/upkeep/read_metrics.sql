create or replace function millrace.read_metrics()
returns table (name text, kind text, help text, labels jsonb, value float8, seconds float8)
language plpgsql stable security definer set search_path = millrace_engine, pg_temp set jit = off as $$
begin
  perform require_caller();
  return query
    with definitions as materialized (select d.*, may(d.permission) as is_open from metric_definitions() d)
    select d.name, d.kind, d.help, labels_with_dag(m.labels, m.dag_key), m.value, case when d.kind = 'timer' then m.sum end
    from (
      select g.name, g.dag_key, g.labels, g.value, null as sum from measure_gauges() g
      union all
      select t.name, t.dag_key, t.labels, t.count, t.sum from metric_totals t
      where t.dag_key = 0 or t.dag_key in (select dag.dag_key from dags dag)
    ) m
    join definitions d on d.name = m.name
    where d.is_open or m.dag_key in (select granted_keys('dag'))
    order by d.name;
end $$;

comment on function millrace.read_metrics is
'The metrics that you may see, as /metrics serves them. For a timer, value is how many there were and seconds is their sum.';
