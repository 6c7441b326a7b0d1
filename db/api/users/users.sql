create or replace view millrace.users as
select u.username, u.email, u.first_name, u.last_name, u.is_active,
  array(select r.name from user_roles ur join roles r using (role_key) where ur.user_key = u.user_key order by 1) as roles,
  u.password_hash is not null as has_password, u.database_login, u.sso_issuer, u.created_at,
  u.user_key is not distinct from (select caller_key()) as is_me
from users u;

comment on view millrace.users is 'The people and programs that may use Millrace. Without manage_users you see only yourself.';
comment on column millrace.users.is_active is 'While false, none of the user''s sessions, tokens or logins work.';
comment on column millrace.users.database_login is 'The PostgreSQL role that acts as this user: see link_login().';
comment on column millrace.users.sso_issuer is 'The single sign-on provider that created the user, and sets their roles at each login.';
