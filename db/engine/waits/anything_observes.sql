-- Whether any task at all waits for a change in another run. Each part is one probe of a partial index.
create or replace function millrace_engine.anything_observes() returns boolean
language plpgsql stable as $$
begin
  return (select dag_key from waits where kind = 'past' order by 1 limit 1) is not null
    or (select watched_dag_id from waits where watched_run_id is not null order by 1 limit 1) is not null
    or (select watched_dag_id from waits where watched_logical_date is not null order by 1 limit 1) is not null;
end $$;
