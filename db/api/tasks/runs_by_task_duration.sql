-- Each run ranks where its own first task instance does, so the first n instances lie in the first n runs.
-- What the tally says of an uncounted run may be out of date: it takes none of the n places, and is always returned.
create or replace function millrace.runs_by_task_duration(dag_id text, instances bigint, longest_first boolean default true)
returns setof bigint
language plpgsql stable rows 100 security definer set search_path = millrace_engine, pg_temp set jit = off as $$
#variable_conflict use_variable
declare
  dag_key integer := authorized_dag_key('read_dags', dag_id);
  uncounted bigint[] := array(select distinct u.run_number from uncounted_runs u where u.dag_key = dag_key);
begin
  if instances is null or instances < 0 or longest_first is null then
    raise invalid_parameter_value using
      message = 'instances must be 0 or more, and longest_first true or false',
      hint = 'For instances, give your query''s limit plus its offset.';
  end if;
  return query select unnest(uncounted);
  if longest_first then
    return query
      select c.run_number from counted_runs c where c.dag_key = dag_key and c.run_number not in (select unnest(uncounted))
      order by c.longest desc, c.run_number desc limit instances;
  else
    return query
      select c.run_number from counted_runs c where c.dag_key = dag_key and c.run_number not in (select unnest(uncounted))
      order by c.shortest, c.run_number limit instances;
  end if;
end $$;

comment on function millrace.runs_by_task_duration is
'The numbers of a few runs that hold a DAG''s first task instances by `duration desc, run_number desc`, or without longest_first by `duration, run_number`. With `where run_number = any (array(select runs_by_task_duration(''orders'', 100)))` as its only filter, a query of task_instances in that order with `limit 100` gives the DAG''s rows without reading its whole history.';
