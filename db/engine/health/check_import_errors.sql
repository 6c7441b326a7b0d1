-- A file may speak of several DAGs, so this asks whether the caller sees the file.
create or replace function millrace_engine.check_import_errors() returns setof problem
language sql as $$
  select 'import_error', e.filename, split_part(e.message, E'\n', 1),
    'Correct the file. millrace.import_errors has the whole error', null::integer, false
  from import_errors e where (select may('read_dags')) or e.filename in (select granted_files())
$$;
