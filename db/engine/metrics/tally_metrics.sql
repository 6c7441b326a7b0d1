-- Adds what has happened since the last tally to the counters, unless that was under 10 seconds ago, and returns it.
-- It stays 5 seconds behind, for transactions that have read the clock but not yet committed.
-- Locks the one row of metric_progress, so of any number of schedulers one counts each event.
create or replace function millrace_engine.tally_metrics(with_gauges boolean)
returns table (name text, kind text, dotted_names text[], labels jsonb, count float8, samples float8[])
language plpgsql set search_path = millrace_engine, pg_temp set jit = off set plan_cache_mode = force_custom_plan as $$
#variable_conflict use_column
declare
  until timestamptz := current_moment() - interval '5 seconds';
  progress metric_progress;
  gauges jsonb := '[]';
begin
  select * into progress from metric_progress p
  where p.tallied_until is null or p.tallied_until <= until - interval '10 seconds' for update skip locked;
  if not found then
    return;
  end if;

  return query
    with tallied as (
      select e.name, coalesce(e.dag_key, 0) as dag_key, e.labels, count(*) as count, sum(e.value) as sum,
        (array_agg(e.value order by random()))[:100] as samples
      from measure_events(coalesce(progress.tallied_until, (select min(p.started_at) from processes p where p.state = 'alive')), until) e
      group by 1, 2, 3
    ), added as (
      insert into metric_totals as total select name, dag_key, labels, count, sum from tallied
      on conflict (name, dag_key, labels) do update set count = total.count + excluded.count, sum = total.sum + excluded.sum
    )
    select t.name, d.kind, d.dotted_names, labels_with_dag(t.labels, t.dag_key), t.count::float8, t.samples
    from tallied t join metric_definitions() d using (name);

  if with_gauges then
    gauges := (
      select jsonb_agg(jsonb_build_object('name', g.name, 'labels', labels_with_dag(g.labels, g.dag_key), 'value', g.value))
      from measure_gauges() g
    );
    return query
      select name, d.kind, d.dotted_names, labels, coalesce(g.value, 0), '{}'::float8[]
      from jsonb_to_recordset(gauges) g (name text, labels jsonb, value float8)
      full join jsonb_to_recordset(progress.sent_gauges) sent (name text, labels jsonb) using (name, labels)
      join metric_definitions() d using (name);
  end if;

  update metric_progress set tallied_until = until, sent_gauges = jsonb_path_query_array(gauges, '$[*] ? (@.value != 0)');
  delete from metric_totals t where t.dag_key <> 0 and not exists (select from dags d where d.dag_key = t.dag_key);
end $$;
