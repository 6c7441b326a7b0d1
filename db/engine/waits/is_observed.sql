-- Whether a task of another run may be waiting for a change in this one.
create or replace function millrace_engine.is_observed(run runs) returns boolean
language plpgsql stable as $$
begin
  return (select v.depends_on_past from dag_versions v where v.version_key = run.version_key)
    or exists (select from waits w where w.kind = 'past' and w.dag_key = run.dag_key)
    or exists (select from watchers_of(run.dag_key, run.run_id, run.logical_date));
end $$;
