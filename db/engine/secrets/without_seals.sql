-- Task data as people see it. The sealed part stays hidden too, or one could hand it to a task of one's own.
create or replace function millrace_engine.without_seals(document jsonb) returns jsonb
language sql immutable
return regexp_replace(document::text, '"millrace-sealed:[0-9a-f]{16}\.[\w-]+:', '"', 'g')::jsonb;
