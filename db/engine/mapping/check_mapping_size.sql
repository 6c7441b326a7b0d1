create or replace function millrace_engine.check_mapping_size(size bigint, max_items integer) returns void
language plpgsql immutable as $$
begin
  if size > max_items then
    raise program_limit_exceeded using message = format(
      'Can''t map over %s items: the limit here is %s. Give each item a batch of the work', size, max_items
    );
  end if;
end $$;
