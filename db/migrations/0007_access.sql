-- For bcrypt. A database's owner may create it, and it is used from whichever schema has it already.
create extension if not exists pgcrypto with schema millrace_engine;

-- Database roles are cluster-wide, so the name of ours carries this id.
create table installation (
  installation_id text not null,
  is_only_row boolean primary key default true constraint there_is_one_installation check (is_only_row)
);

insert into installation values (left(replace(gen_random_uuid()::text, '-', ''), 12));

create table permissions (
  permission text primary key,
  -- It can be granted for one DAG or one tag, and lets its holder see those DAGs.
  is_per_dag boolean not null,
  -- The first of Viewer, User, Op and Admin to have it.
  lowest_role text not null,
  description text not null
);

insert into permissions values
  ('read_dags', true, 'Viewer', 'See DAGs with their code, runs, task instances, logs, XComs, backfills and assets'),
  ('trigger_dags', true, 'User', 'Trigger runs'),
  ('operate_dags', true, 'User', 'Pause, clear, mark, cancel, backfill and write notes'),
  ('delete_dags', true, 'User', 'Delete runs and DAGs'),
  ('read_audit_log', true, 'Admin', 'Read the audit log'),
  ('emit_asset_events', false, 'User', 'Emit asset events'),
  ('read_pools', false, 'Viewer', 'See pools and how full they are'),
  ('edit_pools', false, 'Op', 'Create, resize and delete pools'),
  ('edit_calendars', false, 'Op', 'Create, change and delete business calendars'),
  ('read_variables', false, 'Op', 'See variables, without secret values'),
  ('edit_variables', false, 'Op', 'Set and delete variables'),
  ('read_connections', false, 'Op', 'See connections, without their secrets'),
  ('edit_connections', false, 'Op', 'Set and delete connections'),
  ('read_system', false, 'Viewer', 'See workers, schedulers and health'),
  ('operate_system', false, 'Op', 'Drain workers'),
  ('manage_users', false, 'Admin', 'See and change users, roles and everyone''s tokens');

create table roles (
  role_key integer generated always as identity primary key,
  name text not null,
  is_built_in boolean not null default false
);

create unique index one_role_per_name on roles (lower(name));

insert into roles (name, is_built_in) values ('Viewer', true), ('User', true), ('Op', true), ('Admin', true);

-- With neither a DAG id nor a tag, a grant is for everything. It names the DAG, so it can come before the DAG does.
create table grants (
  role_key integer not null references roles on delete cascade,
  permission text not null references permissions,
  dag_id text,
  tag text,
  unique nulls not distinct (role_key, permission, dag_id, tag),
  constraint grant_has_one_scope check (dag_id is null or tag is null)
);

insert into grants (role_key, permission)
select r.role_key, p.permission
from permissions p join roles lowest on lowest.name = p.lowest_role join roles r on r.role_key >= lowest.role_key;

alter table permissions drop column lowest_role;

create table users (
  user_key integer generated always as identity primary key,
  username text not null,
  email text,
  first_name text,
  last_name text,
  is_active boolean not null default true,
  password_hash text,
  -- The PostgreSQL role whose connections act as this user.
  database_login text unique,
  -- Who a single sign-on provider says that this is.
  sso_issuer text,
  sso_subject text,
  created_at timestamptz not null,
  unique (sso_issuer, sso_subject)
);

create unique index one_user_per_name on users (lower(username));

create table user_roles (
  user_key integer not null references users on delete cascade,
  role_key integer not null references roles on delete cascade,
  primary key (user_key, role_key)
);

create type token_kind as enum ('session', 'api');

create table tokens (
  token_key integer generated always as identity primary key,
  -- SHA-256 is enough for 256 random bits.
  token_hash bytea not null unique,
  user_key integer not null references users on delete cascade,
  kind token_kind not null,
  name text,
  created_at timestamptz not null,
  expires_at timestamptz,
  constraint a_session_ends check (kind = 'api' or expires_at is not null)
);

create index on tokens (user_key);

create table failed_logins (
  -- In lower case, and not always a user's.
  username text not null,
  address text not null,
  failed_at timestamptz not null
);

create index on failed_logins (username);
create index on failed_logins (address);
create index on failed_logins (failed_at);

-- Names, not keys, so that an entry outlives what it speaks of.
create table audit_events (
  audit_key bigint generated always as identity primary key,
  logged_at timestamptz not null,
  username text,
  database_login text not null,
  door text not null,
  action text not null,
  dag_id text,
  run_id text,
  task_id text,
  subject text,
  details jsonb not null
);

create index on audit_events (dag_id, audit_key) where dag_id is not null;
