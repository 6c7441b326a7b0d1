-- Spreads the ends of task instances, and any other signals, wave by wave until nothing more follows.
-- The caller holds the runs' locks, and wakes the workers if it is not an exchange.
create or replace function millrace_engine.propagate(ended transition[], signals signal[]) returns void
language plpgsql as $$
declare
  moment timestamptz := current_moment();
  ended_runs bigint[] := '{}';
  has_items boolean;
  one transition;
  wave record;
  expansion record;
begin
  loop
    if cardinality(ended) > 0 then
      has_items := false;
      foreach one in array ended loop
        ended_runs := array_append(ended_runs, one.run_key);
        has_items := has_items or one.map_index >= 0;
      end loop;
      signals := signals || signals_from(ended);
      if has_items then
        signals := signals || signals_from_items(ended);
      end if;
    end if;
    exit when coalesce(cardinality(signals), 0) = 0;

    wave := apply_signals(signals, moment);
    ended := wave.ended;
    signals := '{}';
    if wave.queued is not null then
      perform enqueue(wave.queued);
    end if;
    if wave.held_by_past is not null then
      perform wait_for_past(wave.held_by_past);
    end if;
    if wave.retrying is not null then
      perform resume_retries(wave.retrying);
    end if;
    if wave.to_expand is not null then
      foreach one in array wave.to_expand loop
        expansion := expand_scope(one, moment);
        ended := ended || expansion.ended;
        signals := signals || expansion.signals;
      end loop;
    end if;
  end loop;

  if cardinality(ended_runs) > 0 then
    perform count_down_runs(ended_runs);
  end if;
end $$;
