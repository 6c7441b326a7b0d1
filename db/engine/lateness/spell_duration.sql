-- A duration for a sentence: 40 s, 12 min, or 26 h 5 min.
create or replace function millrace_engine.spell_duration(duration interval) returns text
language sql immutable as $$
  select case when seconds < 120 then seconds || ' s'
    else concat_ws(' ', nullif(seconds / 3600, 0) || ' h', nullif(seconds / 60 % 60, 0) || ' min') end
  from cast(extract(epoch from duration) as bigint) seconds
$$;
