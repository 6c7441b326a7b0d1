create or replace function millrace_engine.answer_asset_events(asker attempts, question json) returns json
language sql stable as $$
  select json_build_object('events', coalesce(
    json_agg(json_build_object('uri', u.uri, 'extra', u.extra, 'timestamp', u.emitted_at) order by u.event_key), '[]'
  ))
  from consumed_events c join asset_updates u on u.event_key = c.event_key
  where c.run_key = asker.run_key
$$;
