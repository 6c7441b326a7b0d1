create or replace function millrace_engine.hold_reasons(hold holds) returns setof waiting_reason
language sql stable as $$
  select case hold.action when 'hold' then 'held' else 'to_be_skipped' end, format('It is %s', describe_hold(hold)),
    jsonb_build_object(
      'username', hold.username, 'reason', hold.reason, 'placed_at', hold.placed_at, 'is_every_run', hold.run_id is null,
      'outcome', hold.outcome
    ), null::timestamptz
  where hold.action is not null
$$;
