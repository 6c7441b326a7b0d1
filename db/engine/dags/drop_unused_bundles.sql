-- Frees the code of deleted DAGs, and of loads that were never published. A recent bundle may be about to be.
create or replace function millrace_engine.drop_unused_bundles() returns void
language plpgsql set search_path = millrace_engine, pg_temp set lock_timeout = '500ms' as $$
begin
  delete from bundles b
  where b.stored_at < current_moment() - interval '1 day'
    and not exists (select from dag_versions v where v.bundle_hash = b.bundle_hash);
  if found then
    delete from contents c where not exists (select from bundle_files f where f.content_hash = c.content_hash);
  end if;
exception when lock_not_available or foreign_key_violation then
  -- Another scheduler is using one of them again. They can wait until next time.
  null;
end $$;
