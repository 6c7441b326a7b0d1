-- What a scheduler needs to list a backfill's intervals. No row once that is done.
create or replace function millrace_engine.backfill_to_plan(backfill_key integer)
returns table (version_key integer, schedule jsonb, from_date timestamptz, to_date timestamptz, asked_at timestamptz)
language sql stable set search_path = millrace_engine, pg_temp as $$
  select b.version_key, v.schedule, b.from_date, b.to_date, b.created_at
  from backfill_orders b join dag_versions v on v.version_key = b.version_key
  where b.backfill_key = backfill_to_plan.backfill_key and b.stage = 'planning'
$$;
