-- A run is the latest while no later interval of its schedule is due. One that no timetable made always is.
-- A plan that is behind always holds a due row: see fire_plan().
create or replace function millrace_engine.answer_is_latest(asker attempts, question json) returns json
language sql volatile as $$
  select json_build_object('isLatest', r.run_type not in ('scheduled', 'backfill') or not (
    exists (select from plans p where p.dag_key = r.dag_key and p.passed_until > r.data_interval_end)
    or exists (
      select from planned_runs n
      where n.dag_key = r.dag_key and n.interval_end > r.data_interval_end and n.run_at <= current_moment()
    )
    or exists (
      select from runs l
      where l.dag_key = r.dag_key and l.logical_date > r.logical_date and l.run_type in ('scheduled', 'backfill')
        and l.data_interval_end > r.data_interval_end and not is_made_early(l.dag_key, l.run_id)
    )
  ))
  from runs r where r.run_key = asker.run_key
$$;
