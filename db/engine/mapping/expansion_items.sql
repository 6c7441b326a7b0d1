-- The items that an expansion (see tasks.expansion) gives, in order. zip and cross give an array for each.
-- Refuses to make more than max_items.
create or replace function millrace_engine.expansion_items(run_key bigint, expansion json, max_items integer)
returns json[]
language plpgsql stable as $$
declare
  is_zip boolean := expansion -> 'zip' is not null;
  part json;
  part_items json[];
  size bigint;
  -- Each combination so far, as the text between its brackets.
  combined text[];
begin
  if expansion -> 'list' is not null then
    return array(select json_array_elements(expansion -> 'list'));
  elsif expansion -> 'taskId' is not null then
    return array(select source_items(run_key, expansion));
  end if;

  for part in select json_array_elements(coalesce(expansion -> 'zip', expansion -> 'cross')) loop
    part_items := expansion_items(run_key, part, max_items);
    if combined is null then
      combined := part_items::text[];
    elsif is_zip then
      combined := array(
        select z.earlier || ',' || z.item from unnest(combined, part_items::text[]) z (earlier, item)
        limit least(cardinality(combined), cardinality(part_items))
      );
    else
      size := cardinality(combined)::bigint * cardinality(part_items);
      perform check_mapping_size(size, max_items);
      combined := array(
        select c.earlier || ',' || p.item
        from unnest(combined) with ordinality c (earlier, n) cross join unnest(part_items::text[]) with ordinality p (item, n)
        order by c.n, p.n
      );
    end if;
  end loop;
  return array(select ('[' || c || ']')::json from unnest(combined) c);
end $$;
