-- Turns locked ready rows into attempts held by a worker, and returns what it needs to run each: see Claim in
-- worker/executor/exchange.ts. The briefs are JSON texts in the claims' order, parted by a character that no JSON holds,
-- and the worker passes them on unread. Never writes a run.
create or replace function millrace_engine.start_attempts(worker_key integer, chosen tid[], out claims json, out briefs text)
language plpgsql as $$
declare
  moment timestamptz := current_moment();
begin
  with taken as (
    delete from ready where ctid = any (chosen) returning *
  ), started as (
    update task_instances ti set
      state = 'running', process_key = worker_key, version_key = r.version_key,
      try_number = ti.try_number + (ti.resume is null)::integer,
      start_date = coalesce(ti.start_date, moment), first_start_date = coalesce(ti.first_start_date, moment)
    from taken q
    cross join lateral (
      select r.version_key, r.dag_id, r.run_id, r.run_type, r.logical_date, r.data_interval_start, r.data_interval_end, r.conf
      from runs r where r.run_key = q.run_key offset 0
    ) r
    where ti.ctid = (
      select ctid from task_instances where (run_key, task_key, map_index) = (q.run_key, q.task_key, q.map_index)
    )
    returning nextval('attempt_tokens') as token, q.*, ti.try_number, ti.start_date, ti.first_start_date, ti.resume, r.*
  ), held as (
    insert into attempts (token, run_key, task_key, map_index, try_number, version_key, process_key, turn, rank, lane)
    select token, run_key, task_key, map_index, try_number, version_key, worker_key, turn, rank, lane_with_key(lane, key_hash)
    from started
  )
  select json_agg(claim), string_agg(row_to_json(brief)::text, E'\x1e') into claims, briefs
  from started s
  cross join lateral (
    select t.needs_fresh_runner, t.pod, t.execution_timeout, t.scope_key, t.input_keys from tasks t
    where t.version_key = s.version_key and t.task_key = s.task_key offset 0
  ) t
  cross join lateral (
    select s.token, s.run_key as "runKey", s.version_key as "versionKey", t.needs_fresh_runner as "needsFreshRunner",
      t.pod, date_part('epoch', s.start_date + t.execution_timeout - moment) * 1000 as "timeLeftMs",
      date_part('epoch', t.execution_timeout) as "timeoutSeconds",
      case when s.resume is null then 1 else next_log_line(s.run_key, s.task_key, s.map_index, s.try_number) end
        as "firstLine"
  ) claim
  cross join lateral (
    select s.dag_id as "dagId", (select n.task_id from task_names n where n.task_key = s.task_key) as "taskId",
      s.run_id as "runId", s.run_type as "runType", s.map_index as "mapIndex", s.try_number as "tryNumber",
      s.logical_date as "logicalDate", s.data_interval_start as "dataIntervalStart",
      s.data_interval_end as "dataIntervalEnd", s.conf, moment as now, s.first_start_date as "firstStartedAt",
      s.resume,
      case when s.map_index >= 0 then mapped_item(s.run_key, t.scope_key, s.map_index) end as item,
      -- The runner asks for those of a task that has many.
      case when cardinality(t.input_keys) between 1 and 256 then (
        select * from small_inputs(s.run_key, s.version_key, t.input_keys, t.scope_key, s.map_index)
      ) end as inputs
  ) brief;

  -- A conf, an item or a saved state may each be large. The worker then asks for fewer.
  if octet_length(briefs) > 67108864 and cardinality(chosen) > 1 then
    raise program_limit_exceeded using message = 'These claims are over the limit of 64 MiB for one exchange';
  end if;
end $$;
