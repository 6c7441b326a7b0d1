-- Answers a question from a task or a callback: see Questions in worker/sdk/attempt.ts. Each has a function
-- answer_<name>(asker attempts, question json) returns json. A callback has no token; it may read but not write.
create or replace function millrace_engine.answer_question(
  name text, question json, token bigint default null,
  run_key bigint default null, task_key integer default null, map_index integer default null
) returns text
language plpgsql set search_path = millrace_engine, pg_temp as $$
#variable_conflict use_variable
declare
  asker attempts;
  answer json;
begin
  if token is not null then
    select * into asker from attempts a where a.token = token and not a.is_revoked;
    if not found then
      raise object_not_in_prerequisite_state using message = 'This try has been superseded';
    end if;
  else
    asker.run_key := run_key;
    asker.task_key := task_key;
    asker.map_index := coalesce(map_index, -1);
    asker.version_key := (select r.version_key from runs r where r.run_key = run_key);
  end if;

  execute format('select %I($1, $2)', 'answer_' || name) into answer using asker, question;
  return answer;
end $$;
