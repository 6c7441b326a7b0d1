create or replace function millrace_engine.last_calendar_edit(name text) returns bigint
language sql stable as $$
  select case when name is null then 0 else (select coalesce(max(e.edit_key), 0) from calendar_edits e where e.calendar = name) end
$$;
