-- A time for a sentence, with its seconds only if it has any.
create or replace function millrace_engine.spell_moment(moment timestamptz, zone text) returns text
language sql stable as $$
  select regexp_replace(to_char(moment at time zone zone, 'YYYY-MM-DD HH24:MI:SS'), ':00$', '')
$$;
