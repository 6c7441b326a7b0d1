-- Each limit that leaves a ready row no room, as the claim counts it. A pool's size takes the permission read_pools.
create or replace function millrace_engine.limit_reasons(queued ready) returns setof waiting_reason
language plpgsql stable as $$
declare
  usage jsonb := limit_usage();
  part record;
  named record;
  held record;
  size integer;
  reserved ready;
  with_reserved jsonb;
begin
  for part in
    select l as row, l.*, p.partition, p.slots, array[0, l.limit_key, p.partition, p.slots] as lane
    from lane_limits(lane_with_key(queued.lane, queued.key_hash)) p join limits l using (limit_key) order by p.place
  loop
    named := name_limit(part.row, queued);
    size := case when part.kind <> 'pool' or may('read_pools') then part.capacity end;
    named.details := jsonb_strip_nulls(named.details || jsonb_build_object('needs', part.slots, 'limit', size));

    if not part.is_defined then
      return next ('missing_pool', format('It needs %s, which does not exist', named.words), named.details - 'limit', null)::waiting_reason;
    elsif part.slots > part.capacity then
      return next (
        'pool_too_small', format('It needs %s of the slots of %s, which has %s', part.slots, named.words, coalesce(size::text, 'fewer')),
        named.details, null
      )::waiting_reason;
    elsif (lane_room(part.lane, array[part.capacity], usage)).room = 0 then
      held := limit_holders(part.limit_key, part.partition);
      return next (
        named.reason,
        format('It waits for %s %s%s, taken by %s', case part.slots when 1 then 'room in' else part.slots || ' slots of' end,
          named.words, ' (' || size || ')', coalesce(held.words, 'other DAGs')),
        named.details || jsonb_build_object('holders', held.holders), null
      )::waiting_reason;
    else
      with_reserved := usage;
      for reserved in
        select * from reservations(wide_heads(array[part.limit_key])) h
        where (h.rank, h.run_key, h.task_key, h.map_index) < (queued.rank, queued.run_key, queued.task_key, queued.map_index)
        order by h.rank
      loop
        with_reserved := with_one_more(with_reserved, reserved.lane);
        continue when (lane_room(part.lane, array[part.capacity], with_reserved)).room is distinct from 0;
        return next reserved_reason(reserved, named.words, named.details);
        exit;
      end loop;
    end if;

    return query
      select 'rate',
        format('It waits until %s for %s', to_the_second(w.reopens_at), case part.kind when 'pool' then 'the rate of ' || named.words else 'its rateLimit' end),
        named.details - 'needs' - 'limit' || case when part.kind <> 'pool' or may('read_pools')
          then jsonb_build_object('starts', part.rate_starts, 'per_seconds', date_part('epoch', part.rate_period)) else '{}' end,
        w.reopens_at
      from rate_window(part.limit_key) w where w.starts_left <= 0;
  end loop;
end $$;
