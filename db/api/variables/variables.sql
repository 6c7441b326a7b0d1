create or replace view millrace.variables as
select key, value, description from variables;

comment on view millrace.variables is 'Named texts that tasks and templates read. Change them with set_variable() and delete_variable().';
