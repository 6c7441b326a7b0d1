create or replace function millrace_engine.check_run_id(run_id text) returns void
language plpgsql immutable as $$
begin
  if length(run_id) not between 1 and 250 or run_id ~ '[[:cntrl:]]' then
    raise invalid_parameter_value using
      message = 'A run id has 1 to 250 characters, and no control characters',
      hint = 'Leave it out to have one made.';
  elsif run_id in ('.', '..') then
    raise invalid_parameter_value using
      message = format('The run id %L can''t be part of a URL', run_id),
      hint = 'Choose another, or leave it out to have one made.';
  elsif run_id ~ '^(scheduled|backfill|asset_triggered)__' then
    raise invalid_parameter_value using
      message = format('The run id %L begins like those that Millrace makes', run_id),
      hint = 'Choose another beginning, or use millrace.backfill() to run a scheduled interval.';
  end if;
end $$;
