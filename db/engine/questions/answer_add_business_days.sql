create or replace function millrace_engine.answer_add_business_days(asker attempts, question json) returns json
language sql stable as $$
  select json_build_object('day', count_business_days(
    calendar_named(question ->> 'calendar'), (question ->> 'day')::date, (question ->> 'days')::integer
  ))
$$;
