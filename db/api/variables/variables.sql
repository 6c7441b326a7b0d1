create or replace view millrace.variables as
select key, value, description, sealed_value is not null as is_secret from variables;

comment on view millrace.variables is 'Named texts that tasks and templates read. A secret''s value is null here. Change them with set_variable() and delete_variable().';
