create or replace function millrace_engine.require_caller() returns void
language plpgsql stable as $$
begin
  if not is_owner() and caller_key() is null then
    raise invalid_authorization_specification using
      message = 'You are not logged in',
      hint = 'Give a token that is still valid, or have your database login linked to a user with millrace.link_login().';
  end if;
end $$;
