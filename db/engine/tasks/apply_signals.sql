-- Adds signals to the counters of waiting task instances, and moves on those that their rule has decided.
-- Only rows in state none are written, so this never meets a claim. The caller holds the runs' locks.
--
-- Here and elsewhere on the hot path, a LATERAL with OFFSET 0 and a join by ctid leave the planner one plan:
-- these tables swing between empty and huge faster than statistics follow.
create or replace function millrace_engine.apply_signals(
  signals signal[], moment timestamptz,
  out queued transition[], out ended transition[], out to_expand transition[], out held_by_past transition[],
  out retrying transition[]
)
language plpgsql as $$
begin
  with counted as (
    select ti.row_id, s.run_key, s.version_key, s.task_key, ti.map_index,
      (min(ti.direct_pending) - sum(s.direct_ended))::integer as direct_pending,
      (min(ti.required_pending) - sum(s.required_ended))::integer as required_pending,
      bit_or(ti.upstream_states | s.states) as states, bool_or(ti.has_tried) as has_tried
    from unnest(signals) s
    cross join lateral (
      select ti.ctid as row_id, ti.map_index, ti.direct_pending, ti.required_pending, ti.upstream_states,
        ti.try_number > ti.cleared_tries as has_tried
      from task_instances ti
      where ti.run_key = s.run_key and ti.task_key = s.task_key and ti.state = 'none'
        and ti.map_index between s.map_index and coalesce(nullif(s.map_index, -1), 2147483647)
      offset 0
    ) ti
    group by 1, 2, 3, 4, 5
  ), decided as (
    select c.*, step.*
    from counted c
    cross join next_step(c.run_key, c.version_key, c.task_key, c.map_index, c.direct_pending, c.required_pending, c.states) t
    cross join lateral (
      select t.obstacle, t.verdict in ('skipped', 'upstream_failed') as is_derived,
        t.verdict = 'queued' and t.obstacle is null and t.is_empty as is_done,
        case when t.verdict <> 'queued' then t.verdict
          when t.obstacle = 'skip' then (hold_on(c.run_key, c.task_key)).outcome when t.obstacle is not null then 'none'
          when t.is_empty then 'success' when c.has_tried then 'up_for_retry' else 'queued' end as state
    ) step
  ), written as (
    update task_instances ti set
      direct_pending = d.direct_pending, required_pending = d.required_pending, upstream_states = d.states,
      state = d.state, is_derived = d.is_derived,
      start_date = case when d.is_done then moment end,
      end_date = case when d.is_done or d.is_derived or d.obstacle = 'skip' then moment end
    from decided d where ti.ctid = d.row_id
    returning (d.run_key, d.version_key, d.task_key, d.map_index, d.state)::transition as change, d.state, d.obstacle
  )
  select array_agg(change) filter (where state = 'queued'),
    array_agg(change) filter (where state_bit(state) > 0),
    array_agg(change) filter (where obstacle = 'expansion'),
    array_agg(change) filter (where obstacle = 'past'),
    array_agg(change) filter (where state = 'up_for_retry')
  into queued, ended, to_expand, held_by_past, retrying
  from written;
end $$;
