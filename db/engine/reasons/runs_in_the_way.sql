-- The reason for a run that waits until one of these ends. `limit_words` says which limit they fill.
create or replace function millrace_engine.runs_in_the_way(reason text, limit_words text, run_ids text[], details jsonb)
returns waiting_reason
language sql immutable as $$
  select reason,
    format('Its run waits for a place: %s, taken by %s', limit_words,
      in_words(array(select quote_literal(id) from unnest(run_ids[:3]) id), cardinality(run_ids))),
    details || jsonb_build_object('run_ids', run_ids[:20]), null::timestamptz
$$;
