create or replace view millrace.import_errors as
select e.filename, e.message, e.line, e.source as source_filename, e.stack as stack_trace, e.reported_at,
  millrace_engine.number_for(e.filename) as import_error_id
from millrace_engine.import_errors e;

comment on view millrace.import_errors is 'The files that did not load. Their DAGs stay on their last good version.';
comment on column millrace.import_errors.filename is 'Relative to the DAGs folder.';
comment on column millrace.import_errors.line is 'In source_filename. Null when no one line is to blame.';
comment on column millrace.import_errors.source_filename is 'Where the fault is: the file itself, or one it imports.';
comment on column millrace.import_errors.stack_trace is 'The author''s own lines that led to it, innermost first.';
comment on column millrace.import_errors.import_error_id is 'Follows from the file''s name, so it never changes.';
