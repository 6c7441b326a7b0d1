-- Stores a bundle ahead of the versions that will point to it. Contents that are stored already may be left out.
-- Inserts contents in hash order, so that two schedulers can't deadlock on shared ones.
create or replace function millrace_engine.store_bundle(
  bundle_hash text, filename text, files json, content_hashes text[], contents bytea[], are_text boolean[]
) returns void
language plpgsql set search_path = millrace_engine, pg_temp set lock_timeout = '2s' as $$
#variable_conflict use_variable
begin
  insert into bundles (bundle_hash, filename, stored_at) values (bundle_hash, filename, current_moment())
  on conflict do nothing;
  if not found then
    return;
  end if;

  insert into millrace_engine.contents (content_hash, is_text, content)
  select * from unnest(content_hashes, are_text, contents) order by 1
  on conflict do nothing;

  insert into bundle_files (bundle_hash, role, path, content_hash, is_executable)
  select bundle_hash, f.role, f.path, f.content_hash, f.is_executable
  from json_to_recordset(files) f (role file_role, path text, content_hash text, is_executable boolean);
end $$;
