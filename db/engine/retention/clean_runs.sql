-- Deletes old runs until they add up to `batch_size` task instances, and returns how many, and whether it was cut short.
-- Locks only those runs, and passes over any that someone else holds.
create or replace function millrace_engine.clean_runs(
  dag_keys integer[], before timestamptz, batch_size integer, out total bigint, out has_more boolean
)
language plpgsql as $$
declare
  dag integer;
  seen integer;
  candidates bigint[];
  candidate bigint;
  chosen bigint[] := '{}';
  room bigint := batch_size;
begin
  <<dags>>
  foreach dag in array dag_keys loop
    seen := 0;
    loop
      candidates := array(select * from old_runs(dag, before, seen + batch_size) offset seen);
      foreach candidate in array candidates loop
        perform from runs r where r.run_key = candidate and r.end_date < before for update skip locked;
        continue when not found;
        chosen := chosen || candidate;
        room := room - greatest(1, (select count(*) from task_instances ti where ti.run_key = candidate));
        exit dags when room <= 0;
      end loop;
      exit when cardinality(candidates) < batch_size;
      seen := seen + batch_size;
    end loop;
  end loop;

  insert into cleaned_intervals
  select r.dag_key, max(r.data_interval_end) from runs r
  where r.run_key = any (chosen) and r.run_type in ('scheduled', 'backfill') group by r.dag_key;
  perform delete_runs(chosen);
  total := cardinality(chosen);
  has_more := room <= 0;
  perform clean_run_records(dag_keys, before) where not has_more;
end $$;
