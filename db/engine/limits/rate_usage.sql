-- What these limits' rates add to limit_usage(), as {"limit/starts": how many are left}.
create or replace function millrace_engine.rate_usage(limit_keys integer[]) returns jsonb
language plpgsql stable as $$
begin
  return coalesce((
    select jsonb_object_agg(k.key || '/starts', (rate_window(k.key)).starts_left) from (select distinct unnest(limit_keys)) k (key)
  ), '{}');
end $$;
