-- The answers to a form, with its defaults for those left out. Refuses any that break its rules, which are a param's.
create or replace function millrace_engine.checked_answers(form jsonb, given jsonb) returns jsonb
language plpgsql immutable as $$
declare
  names text[] := array(select f ->> 'name' from jsonb_array_elements(form) f);
  hint constant text := 'Nothing was decided. The fields and their rules are in millrace.approvals.form.';
  field jsonb;
  answer jsonb;
  fault text;
  answers jsonb := '{}';
begin
  if jsonb_typeof(given) <> 'object' then
    raise invalid_parameter_value using
      message = format('The answers must be a JSON object, by field name, not a JSON %s', jsonb_typeof(given)), hint = hint;
  elsif octet_length(given::text) > 1048576 then
    raise program_limit_exceeded using message = 'The answers are over the limit of 1 MiB of JSON', hint = hint;
  end if;
  begin
    -- Tasks read answers as they do a conf.
    perform check_conf(given);
  exception when numeric_value_out_of_range then
    raise numeric_value_out_of_range using message = replace(sqlerrm, 'this conf', 'the answers'), hint = hint;
  end;
  fault := (select k from jsonb_object_keys(given - names) k limit 1);
  if fault is not null then
    raise invalid_parameter_value using hint = hint, message = format(
      'The form has no field %s. %s', to_json(left(fault, 100)),
      coalesce('Its fields are ' || nullif(array_to_string(names, ', '), ''), 'This approval takes no answers')
    );
  end if;

  for field in select * from jsonb_array_elements(form) loop
    answer := coalesce(given -> (field ->> 'name'), field -> 'default');
    -- The worker has checked the default, before any secret in it was masked.
    fault := case when (answer = field -> 'default') is not true then param_fault(field, answer) end;
    if fault is not null then
      raise invalid_parameter_value using message = format('The answer %s %s', field -> 'name', fault), hint = hint;
    end if;
    answers := answers || jsonb_build_object(field ->> 'name', answer);
  end loop;
  return answers;
end $$;
