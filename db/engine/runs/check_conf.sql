-- Refuses a conf that tasks could not be given exactly as it is.
create or replace function millrace_engine.check_conf(conf jsonb) returns void
language plpgsql immutable as $$
declare
  inexact numeric;
begin
  if jsonb_typeof(conf) <> 'object' then
    raise invalid_parameter_value using
      message = format('A run''s conf must be a JSON object, not a JSON %s', jsonb_typeof(conf)),
      hint = 'Write it like {"region": "east"}.';
  end if;
  perform check_json_size('This conf', conf, 1);

  select n into inexact
  from (select v::numeric from jsonb_path_query(conf, 'strict $.** ? (@.type() == "number")') v) numbers (n)
  where case when n = 0 then false when abs(n) not between 1e-307 and 1e308 then true else n::float8::text::numeric <> n end
  limit 1;
  if found then
    raise numeric_value_out_of_range using
      message = format('The number %s in this conf would lose digits in JavaScript', left(inexact::text, 60)),
      hint = 'Put it in double quotes to pass it as text.';
  end if;
end $$;
