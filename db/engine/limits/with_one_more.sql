-- The usage after one more task of this lane has started.
create or replace function millrace_engine.with_one_more(usage jsonb, lane integer[]) returns jsonb
language plpgsql immutable as $$
declare
  name text;
  -- Gathered apart, since each change copies the whole of a jsonb.
  changes jsonb := '{}';
begin
  for at in 2 .. cardinality(lane) by 3 loop
    name := lane[at] || '/' || lane[at + 1];
    changes := changes || jsonb_build_object(name, coalesce((usage ->> name)::integer, 0) + lane[at + 2]);
    name := lane[at] || '/starts';
    if usage ? name then
      changes := changes || jsonb_build_object(name, (usage ->> name)::integer - 1);
    end if;
  end loop;
  return usage || changes;
end $$;
