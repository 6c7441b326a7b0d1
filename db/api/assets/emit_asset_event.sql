create or replace function millrace.emit_asset_event(uri text, extra jsonb default '{}') returns bigint
language plpgsql security definer set search_path = millrace_engine, pg_temp as $$
begin
  perform authorize('emit_asset_events');
  if uri is null or uri !~ '^\S(.*\S)?$' or uri ~ '[[:cntrl:]]' or octet_length(uri) > 1500 then
    raise invalid_parameter_value using
      message = format('%L is not an asset''s URI', left(uri, 100)),
      hint = 'Give 1 to 1500 bytes of text, with no control characters and no spaces around it.';
  end if;
  if jsonb_typeof(extra) <> 'object' then
    raise invalid_parameter_value using
      message = format('extra must be a JSON object, not %s', jsonb_typeof(extra)),
      hint = 'For example ''{"rows": 120}''.';
  end if;
  perform check_json_size('This extra', extra, 1);
  perform audit('emit_asset_event', subject => uri);
  if may('read_dags') and not exists (select from asset_subscriptions s where s.uri = emit_asset_event.uri) then
    raise notice 'No DAG is scheduled on the asset %. The event is recorded all the same.', quote_literal(uri);
  end if;
  return record_asset_event(uri, extra::json);
end $$;

comment on function millrace.emit_asset_event is
  'Records that an asset was updated, and returns the event''s id. DAGs scheduled on the asset see the event when the transaction commits.';
