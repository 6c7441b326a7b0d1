-- Applies what a scheduler found in its folder: a JSON list of FileChange (worker/loader/load-file.ts).
-- A DAG that moves between two of the files is handed over, and is never removed in between.
-- Publishers take turns. This gives up on any other lock quickly, and its caller tries again.
create or replace function millrace_engine.publish_files(host text, folder text, changes json, pause_new_dags boolean)
returns void
language plpgsql
set search_path = millrace_engine, pg_temp set enable_seqscan = off set jit = off set lock_timeout = '10s' as $$
#variable_conflict use_variable
declare
  -- A file that failed to load is not in here: it keeps its DAGs as they are.
  still_held jsonb;
  file record;
  refused_ids text[];
  removed_key integer;
begin
  perform pg_advisory_xact_lock(lock_id('publish'), 0);
  set local lock_timeout = '300ms';

  select jsonb_object_agg(c.filename, (
    select coalesce(jsonb_object_agg(id, true), '{}') from json_array_elements_text(c.reading -> 'dagIds') id))
  into still_held
  from json_to_recordset(changes) c (filename text, reading json, problem json) where c.problem is null;

  for file in
    select * from json_to_recordset(changes) c (filename text, reading json, "bundleHash" text, dags json, problem json)
  loop
    delete from import_errors e where e.filename = file.filename;
    insert into import_errors (filename, message, source, line, stack, reported_at)
    select file.filename, p.message, p.source, p.line, p.stack, current_moment()
    from json_to_record(file.problem) p (message text, source text, line integer, stack text)
    where file.problem is not null;

    refused_ids := publish_file(file.filename, file."bundleHash", file.dags, still_held, pause_new_dags);

    delete from seen_files s where s.folder = folder and s.host = host and s.filename = file.filename;
    insert into seen_files (host, folder, filename, reading, published_ids, refused_ids, seen_at)
    select host, folder, file.filename, file.reading,
      array(select jsonb_object_keys(still_held -> file.filename) except select unnest(refused_ids)),
      refused_ids, current_moment()
    where file.reading is not null;
  end loop;

  -- Even a deletion alone must make this the newest record: see recall_folder().
  update seen_files s set seen_at = current_moment()
  where s.folder = folder and s.host = host
    and s.filename = (select min(o.filename) from seen_files o where o.folder = folder and o.host = host);

  for removed_key in
    update dags d set is_removed = true
    where d.filename = any (array(select jsonb_object_keys(still_held)))
      and not d.is_removed and not still_held -> d.filename ? d.dag_id
    returning d.dag_key
  loop
    perform dag_changed(removed_key);
    perform request_dags(array[removed_key]);
  end loop;
end $$;
