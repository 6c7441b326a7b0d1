-- The unchanged files that would now load differently: an id that was taken is free, or a DAG was deleted.
create or replace function millrace_engine.files_to_reload(host text, folder text) returns text[]
language plpgsql stable set search_path = millrace_engine, pg_temp set jit = off as $$
#variable_conflict use_variable
begin
  return array(
    select s.filename from seen_files s, unnest(s.published_ids) id
    where s.folder = folder and s.host = host and not exists (select from dags d where d.dag_id = id)
    union
    select s.filename from seen_files s, unnest(s.refused_ids) id
    where s.folder = folder and s.host = host
      and not exists (select from dags d where d.dag_id = id and not d.is_removed and d.filename <> s.filename));
end $$;
