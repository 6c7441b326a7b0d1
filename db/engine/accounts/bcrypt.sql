-- Hashes a password with a new salt, or with that of an earlier hash in order to compare.
-- bcrypt reads only 72 bytes, so it gets a digest. NFKC makes a password the same from every keyboard.
create or replace function millrace_engine.bcrypt(password text, earlier_hash text default null) returns text
language plpgsql as $$
declare
  hash text;
begin
  execute format(
    'select %1$s.crypt($1, coalesce($2, %1$s.gen_salt(''bf'', 11)))',
    (select e.extnamespace::regnamespace from pg_extension e where e.extname = 'pgcrypto')
  ) into hash using encode(sha256(convert_to(normalize(password, nfkc), 'UTF8')), 'base64'), earlier_hash;
  return hash;
end $$;
