create or replace view millrace.roles as
select r.name as role, r.is_built_in from roles r;

comment on view millrace.roles is 'Admin, Op, User, Viewer and custom roles. Without manage_users you see only yours.';
