-- A key's id, a dot, and AES-256-GCM output in base64url. Only a Millrace process that has the key can open it.
create domain sealed_text as text constraint is_sealed check (value ~ '^[0-9a-f]{16}\.[\w-]{38}[\w-]*$');

-- Which key seals new secrets. The id is derived one way, so it tells nothing of the key.
create table secret_key (key_id text not null);

create unique index on secret_key ((true));

create table variables (
  key text primary key,
  value text,
  description text,
  sealed_value sealed_text,
  constraint variable_is_plain_or_sealed check (num_nonnulls(value, sealed_value) = 1)
);

create table connections (
  conn_id text primary key,
  conn_type text not null,
  description text,
  host text,
  port integer,
  schema text,
  login text,
  sealed_password sealed_text,
  sealed_extra sealed_text,
  -- For people only. Tasks get the sealed one.
  masked_extra text,
  constraint extra_has_both_forms check ((sealed_extra is null) = (masked_extra is null))
);
