-- Says which run is late, by what measure, and how it stands.
create or replace function millrace_engine.describe_lateness(
  dag watched_dag, run timed_run, kind lateness, deadline timestamptz, moment timestamptz
) returns text
language plpgsql stable as $$
declare
  named dags := (select d from dags d where d.dag_key = dag.dag_key);
  zone text := coalesce(dag.zone, 'UTC');
  fault text := case kind
    when 'slow' then format(
      'has been running for %s, and usually takes %s', spell_duration(moment - run.start_date),
      spell_duration(usual_duration(run.dag_key, run.logical_date, run.run_key, 1)))
    else format(
      'had not %s by %s (%s)', case kind when 'not_started' then 'started' else 'ended' end,
      spell_moment(deadline, zone), zone)
  end;
  standing text;
begin
  if run.standing = 'unmade' then
    standing := format('It was due at %s, and no scheduler has made it.', spell_moment(run.due_at, zone));
  elsif run.standing = 'passed_over' then
    standing := 'It was passed over after an outage, and runs only if it is backfilled.';
  elsif run.standing = 'queued' then
    standing := 'It is still queued.';
  elsif kind = 'not_started' and run.start_date is not null then
    standing := format('It started %s late.', spell_duration(run.start_date - deadline));
  elsif run.end_date is not null then
    standing := format('It ended %s after that.', spell_duration(run.end_date - deadline));
  else
    standing := (
      select 'Unfinished: ' || in_words(array_agg(t.task_id order by t.is_idle, t.task_key), count(*)) || '.'
      from (
        select n.task_key, n.task_id, bool_and(ti.state = 'none') as is_idle
        from task_instances ti join task_names n using (task_key)
        where ti.run_key = run.run_key and state_bit(ti.state) = 0 group by n.task_key
      ) t
    );
  end if;
  return concat_ws(' ',
    format('Run %s of %s %s.', run.run_id, named.dag_id, fault), standing,
    case when named.is_paused and run.end_date is null then 'The DAG is paused.' end);
end $$;
