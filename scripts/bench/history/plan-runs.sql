-- Plans runs that hold $1 task instances in all, each a copy of a model run that the engine really made.
-- They come at the rate of ten million task instances a year, and end an hour ago. The first DAG has a fifth of them.
-- Of each DAG's runs, one in 25 fails and one in 11 is manual.
create unlogged table public.copies as
with models as (
  select r.run_key, r.state, r.queued_at, r.end_date - r.queued_at as length, dense_rank() over (order by r.dag_id) - 1 as dag_number,
    (select count(*) from millrace_engine.task_instances ti where ti.run_key = r.run_key) as size
  from millrace_engine.runs r where r.run_id like 'model\_%'
), drawn as (
  select n, case when n % 5 = 0 then 0 else abs(hashint4(n)::bigint) % (select max(dag_number) + 1 from models) end as dag_number
  from generate_series(1, $1::integer / (select min(size)::integer from models) + 1) n
), counted as (
  select *, row_number() over (partition by dag_number order by n) as turn from drawn
), summed as (
  select c.n, c.turn, m.*, sum(m.size) over (order by c.n) - m.size as before
  from counted c join models m on m.dag_number = c.dag_number and (m.state = 'failed') = (c.turn % 25 = 1)
)
select (select max(run_key) from millrace_engine.runs) + n as run_key, run_key as model_key, turn % 11 = 2 as is_manual,
  date_trunc('second', now() - interval '1 hour' - interval '365 days' * (($1::integer - before) / 1e7)::float8) as moment,
  queued_at as model_moment,
  -- Each takes from one to ten minutes.
  (60 + abs(hashint4(-n)::bigint) % 540) / date_part('epoch', length) as stretch
from summed where before < $1::integer
order by n
