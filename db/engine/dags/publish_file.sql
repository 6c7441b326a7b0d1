-- Publishes the DAGs of one loaded file, except those whose id another file holds, and returns those ids.
-- `still_held` has, by file name, the ids that each file published along with this one goes on defining.
create or replace function millrace_engine.publish_file(
  filename text, bundle_hash text, dag_list json, still_held jsonb, pause_new_dags boolean
) returns text[]
language plpgsql as $$
#variable_conflict use_variable
declare
  dag record;
  holder text;
  refused_ids text[] := '{}';
begin
  for dag in
    select * from json_to_recordset(dag_list) r ("dagId" text, line integer, "graphHash" text, graph json)
  loop
    select d.filename into holder from dags d where d.dag_id = dag."dagId" and not d.is_removed;
    if holder <> filename and coalesce(still_held -> holder ? dag."dagId", true) then
      refused_ids := refused_ids || dag."dagId";
      insert into import_errors (filename, message, source, line, reported_at)
      values (
        filename,
        format('%s: The DAG id %s is taken by %s. Give this DAG another id, or take that one out.',
          concat_ws(':', filename, dag.line), to_json(dag."dagId"), holder),
        filename, dag.line, current_moment())
      on conflict on constraint import_errors_pkey do update
        set message = import_errors.message || E'\n' || excluded.message;
    else
      perform publish_dag(filename, bundle_hash, dag."graphHash", dag.graph, pause_new_dags);
    end if;
  end loop;
  return refused_ids;
end $$;
