create or replace function millrace_engine.answer_is_business_day(asker attempts, question json) returns json
language sql stable as $$
  select json_build_object('isBusinessDay', is_open_on(calendar_named(question ->> 'calendar'), (question ->> 'day')::date))
$$;
