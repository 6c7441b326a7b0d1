-- What became of a request, as the end of a sentence about it.
create or replace function millrace_engine.describe_decision(request approval_requests) returns text
language plpgsql stable as $$
begin
  return case request.state
    when 'expired' then format('reached its deadline at %s with no decision', iso_time(request.deadline))
    when 'withdrawn' then format(
      'was withdrawn%s at %s, when its task was cleared, marked or stopped', ' by ' || request.decided_by, iso_time(request.decided_at)
    )
    else format('was %s by %s at %s', request.state, request.decided_by, iso_time(request.decided_at))
  end;
end $$;
