-- In a bucket, folders like Airflow's. They are for people: the part's id makes the name unique, so an id may be
-- cut short and lose whatever could be read as a path.
create or replace function millrace_engine.log_part_url(part log_parts, base_url text) returns text
language sql stable as $$
  select case when base_url like 'elasticsearch://%' then base_url else concat_ws('/',
    base_url,
    (select string_agg(f.name || '=' || left(regexp_replace(f.id, '[\x01-\x2a,/;<>?\[-^`{-\x9f]', '_', 'g'), 64), '/' order by f.place)
     from runs r, task_names n,
       unnest(array['dag_id', 'run_id', 'task_id'], array[r.dag_id, r.run_id, n.task_id]) with ordinality f (name, id, place)
     where r.run_key = part.run_key and n.task_key = part.task_key),
    'map_index=' || nullif(part.map_index, -1),
    format('attempt=%s.%s.%s.jsonl', part.try_number, to_char(part.first_line, 'FM000000000'), part.part_id)
  ) end
$$;
