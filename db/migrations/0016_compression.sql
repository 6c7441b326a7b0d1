-- Logs and XComs are compressed on a worker's one call, and lz4 takes a fraction of the default's time.
do $$
begin
  alter table log_chunks alter lines set compression lz4, alter ages set compression lz4;
  alter table xcoms alter value set compression lz4;
exception when feature_not_supported then
  -- This server was built without it.
end $$;
