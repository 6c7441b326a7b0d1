-- What was last published from this folder on this machine. One that is new takes over the newest record of the same
-- path (a container that was deployed again) or of a folder that has gone from this machine (a project that moved).
create or replace function millrace_engine.recall_folder(host text, folder text, gone_folders text[])
returns table (filename text, reading json)
language plpgsql set search_path = millrace_engine, pg_temp set lock_timeout = '10s' as $$
#variable_conflict use_variable
begin
  if not exists (select from seen_files s where s.folder = folder and s.host = host) then
    perform pg_advisory_xact_lock(lock_id('publish'), 0);
    insert into seen_files (host, folder, filename, reading, published_ids, refused_ids, seen_at)
    select host, folder, s.filename, s.reading, s.published_ids, s.refused_ids, s.seen_at
    from seen_files s
    where (s.folder, s.host) = (
      select o.folder, o.host from seen_files o
      where o.folder = folder or (o.host = host and o.folder = any (gone_folders))
      order by o.seen_at desc limit 1)
    on conflict do nothing;

    -- Every deploy of a container brings a new host name, so only the latest are kept.
    delete from seen_files s
    where s.folder = folder and s.host in (
      select o.host from seen_files o where o.folder = folder and o.host <> host
      group by o.host order by max(o.seen_at) desc offset 20);
  end if;

  return query select s.filename, s.reading from seen_files s where s.folder = folder and s.host = host;
end $$;
