create or replace view millrace.tokens as
select t.token_key as token_id, u.username, t.kind::text, t.name, t.created_at, t.expires_at
from tokens t join users u using (user_key)
where coalesce(t.expires_at, 'infinity') > (select current_moment());

comment on view millrace.tokens is
'Sessions and API tokens that are still valid. The tokens themselves are not stored. Without manage_users you see only yours.';
comment on column millrace.tokens.kind is 'session or api.';
