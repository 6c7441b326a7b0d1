-- How long until this username may be tried from this address, or null if it may be now. Within 15 minutes there
-- may be 5 failures for the pair, and 50 for either: so one guesser can't lock a user out everywhere.
create or replace function millrace_engine.login_delay(username text, address text) returns interval
language plpgsql stable as $$
#variable_conflict use_variable
declare
  since timestamptz := failures_count_since();
  oldest_that_counts timestamptz;
begin
  oldest_that_counts := greatest(
    (select f.failed_at from failed_logins f where (f.username, f.address) = (username, address) order by 1 desc offset 4 limit 1),
    (select f.failed_at from failed_logins f where f.username = username order by 1 desc offset 49 limit 1),
    (select f.failed_at from failed_logins f where f.address = address order by 1 desc offset 49 limit 1)
  );
  return case when oldest_that_counts > since then oldest_that_counts - since end;
end $$;
