-- Makes one of the calls by which the worker saves a variable for a task or a callback, having encrypted it if need be.
create or replace function millrace_engine.answer_set_variable(asker attempts, question json) returns json
language plpgsql set lock_timeout = '1s' as $$
declare
  key text := question ->> 'key';
  description text := question ->> 'description';
begin
  if asker.token is not null then
    perform fence_write(asker);
  end if;
  case question ->> 'call'
    when 'sealing_brief' then return millrace.sealing_brief('variable', key);
    when 'set_variable' then perform millrace.set_variable(key, question ->> 'value', description);
    when 'set_sealed_variable' then perform millrace.set_sealed_variable(key, question ->> 'sealed_value', description);
    when 'describe_variable' then perform millrace.describe_variable(key, description);
  end case;
  return '{}';
end $$;
