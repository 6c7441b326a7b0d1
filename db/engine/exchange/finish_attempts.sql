-- Records the results of attempts, frees their slots, and moves their runs on. A result is an Outcome
-- (worker/sdk/attempt.ts) with its token, and its value in `texts`, or has the state "unstarted". A stale one is ignored.
-- The caller holds the lock of every run but the busy ones, whose results are left out.
create or replace function millrace_engine.finish_attempts(
  worker_key integer, results json, busy_runs bigint[], texts bytea default null
) returns void
language plpgsql as $$
declare
  moment timestamptz := current_moment();
  done record;
  change transition;
  ended transition[] := '{}';
  signals signal[] := '{}';
  wake_ups job[] := '{}';
  restartable bigint[];
begin
  for done in
    with released as (
      delete from attempts a
      using json_to_recordset(results) r (
        token bigint, state text, start integer, length integer, error text, "mayRetry" boolean, "isLost" boolean,
        follow text[], "shortCircuit" text, "assetExtras" json, deferral json
      )
      where a.ctid = (select ctid from attempts where token = r.token)
        and a.process_key = worker_key and a.run_key <> all (busy_runs)
      returning a.run_key, a.task_key, a.map_index, a.version_key, a.try_number, a.is_revoked, r.*
    ), written as (
      update task_instances ti set
        state = case
          when r.state = 'unstarted' then 'queued'
          when r.state = 'failed' and r."mayRetry"
            and ti.try_number < max_tries(ti.cleared_tries, ti.lost_tries + (r."isLost" is true)::integer, t.retries, t.lost_worker_retries)
          then 'up_for_retry'
          else r.state::task_state end,
        lost_tries = ti.lost_tries + (r."isLost" is true)::integer,
        end_date = case when r.state not in ('unstarted', 'deferred') then moment end,
        -- A deferral that ran out of time is kept for kill_deferrals(), below.
        resume = case
          when r.state = 'unstarted'
            or r.state = 'failed' and ti.start_date + t.execution_timeout <= moment and 'kill' = any (t.callbacks)
          then ti.resume end,
        error = r.error
      from released r
      cross join lateral (
        select t.retries, t.lost_worker_retries, t.retry_groups, t.execution_timeout, t.callbacks, t.outlets from tasks t
        where t.version_key = r.version_key and t.task_key = r.task_key offset 0
      ) t
      where not r.is_revoked and ti.ctid = (
        select ctid from task_instances where (run_key, task_key, map_index) = (r.run_key, r.task_key, r.map_index)
      )
      returning r.*, ti.state as new_state, t.callbacks, t.outlets, ti.resume is not null as has_resume,
        t.retry_groups, r."isLost" and ti.lost_tries <= t.lost_worker_retries as is_excused
    ), returned as (
      insert into xcoms
      select run_key, task_key, map_index, 'return_value', text_at(texts, start, length)::json from written where start is not null
      on conflict (run_key, task_key, map_index, key) do update set value = excluded.value
    )
    select * from written union all select *, null, null, null, null, null, null from released where is_revoked
  loop
    change := (done.run_key, done.version_key, done.task_key, done.map_index, done.new_state);
    if done.is_revoked then
      -- It deferred before its worker heard of the revocation, so nothing has cancelled its job.
      if done.deferral ->> 'firstStartedAt' is not null then
        perform queue_kill(
          change, done.try_number, (done.deferral ->> 'state')::json, (done.deferral ->> 'firstStartedAt')::timestamptz
        );
      end if;
      restartable := array_append(restartable, done.run_key);
      continue;
    end if;

    if done.has_resume and done.state = 'failed' then
      perform kill_deferrals(done.run_key, array[(done.task_key, done.map_index)::instance]);
    end if;
    if done.new_state = 'failed' and done.retry_groups <> '{}' and fail_group(change, done.retry_groups) then
      perform queue_task_callback((done.run_key, done.version_key, done.task_key, done.map_index, 'up_for_retry'), done.callbacks);
    elsif done.callbacks <> '{}' then
      perform queue_task_callback(change, done.callbacks);
    end if;
    case done.new_state
      when 'up_for_retry' then
        wake_ups := wake_ups || schedule_retry(change, case when done.is_excused then '-infinity' else moment end);
      when 'deferred' then wake_ups := wake_ups || defer_instance(change, done.deferral, moment);
      when 'queued' then perform give_back(change);
      else ended := array_append(ended, change);
    end case;
    if done.follow is not null or done."shortCircuit" is not null then
      signals := signals || skip_unchosen(change, done.follow, done."shortCircuit");
    end if;
    if done.new_state = 'success' and done.outlets <> '{}' then
      perform emit_outlets(done.run_key, done.task_key, done.map_index, done.outlets, done."assetExtras");
    end if;
  end loop;

  perform propagate(ended, signals);
  if cardinality(wake_ups) > 0 then
    perform add_jobs(array(
      select distinct on (j.name, j.payload::text, j.due_at) j from unnest(wake_ups) j
    ));
  end if;
  if restartable is not null then
    perform restart_instances(restartable);
  end if;
end $$;
