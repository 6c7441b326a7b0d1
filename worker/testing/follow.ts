// Waits for a run, passing on its log and jumping over its waits.
import { setTimeout as sleep } from "node:timers/promises";
import type pg from "pg";
import { checkVerdicts, decideApprovals } from "./approvals.ts";
import { clockJumper } from "./clock.ts";
import { inTransaction, type Query, queryOn } from "./database.ts";
import { checkTimetable, type StartedRun } from "./prepare.ts";
import { taskName } from "./report.ts";
import type { LogLine, RunOptions } from "./types.ts";

const POLL_MS = 15;

interface Progress {
  hasEnded: boolean;
  owesCallbacks: boolean;
  lacksInterval: boolean;
  isBusy: boolean;
  /** Until the next timed job, or the next start that a rate allows. */
  seconds: number | null;
}

// One statement, so that it sees one moment.
const progress = `
  with lanes as materialized (
    select (select max((rate_window(limit_key)).reopens_at) from measure_lane(q.lane), unnest(rated) limit_key) as reopens_at
    from (select distinct lane from ready) q
  )
  select (r.end_date is not null or (r.state = 'running' and not r.has_failing_group and not exists (
      select from task_instances ti where ti.run_key = r.run_key and state_bit(ti.state) = 0
    ))) as "hasEnded",
    exists (select from callbacks c where c.run_key = r.run_key and c.state = 'queued' and c.error is null)
      as "owesCallbacks",
    r.data_interval_start is null as "lacksInterval",
    exists (select from attempts) or exists (select from lanes where reopens_at is null)
      or exists (select from dag_requests)
      or exists (select from millrace_jobs.jobs where locked_at is not null or run_at <= clock_timestamp()
        or task_identifier in ('wake_watchers', 'resolve_intervals')) as "isBusy",
    date_part('epoch', least(
      (select min(run_at) - clock_timestamp() from millrace_jobs.jobs
       where task_identifier in ('wake_tasks', 'time_out_run', 'check_slas')),
      (select min(reopens_at) - current_moment() from lanes)
    )) as seconds
  from runs r where r.run_key = $1`;

/** `$2` has the last line that was passed on, for each log. */
const newLines = `
  select * from (
    select concat_ws('/', c.task_key, c.map_index, c.try_number) as log, c.logged_at, c.first_line, c.lines,
      cardinality(c.ages) as size, ${taskName("n.task_id", "c.map_index")} as task, c.try_number, null as callback
    from millrace_engine.log_chunks c join millrace_engine.task_names n using (task_key) where c.run_key = $1
    union all
    select concat_ws('/', b.callback_key, c.try_number), c.logged_at, c.first_line, c.lines,
      cardinality(c.ages), ${taskName("n.task_id", "b.map_index")}, c.try_number, b.event::text
    from millrace_engine.callback_log_chunks c join millrace_engine.callbacks b using (callback_key)
    left join millrace_engine.task_names n on n.task_key = b.task_key where b.run_key = $1
  ) chunk
  where first_line > coalesce(($2::jsonb ->> log)::integer, 0) order by logged_at, first_line`;

interface Chunk {
  log: string;
  first_line: number;
  lines: string;
  task: string | null;
  try_number: number;
  callback: string | null;
}

function logStream(query: Query, runKey: string, onLog: (line: LogLine) => void): () => Promise<void> {
  const passedOn: Record<string, number> = {};
  return async () => {
    for (const chunk of await query<Chunk>(newLines, [runKey, JSON.stringify(passedOn)])) {
      const { task, callback, try_number: tryNumber } = chunk;
      passedOn[chunk.log] = Math.max(chunk.first_line, passedOn[chunk.log] ?? 0);
      for (const line of chunk.lines.split("\n"))
        onLog({ task, tryNumber, line, ...(callback && { callback }) });
    }
  };
}

async function describeStandstill(query: Query, { dagId, runKey }: StartedRun): Promise<string> {
  const waits = await query<{ task_id: string; watched_dag_id: string | null; is_approval: boolean }>(
    "select task_id, watched_dag_id, is_approval from waits join task_names using (task_key) where run_key = $1 order by 1",
    [runKey],
  );
  const causes = waits.map(({ task_id, watched_dag_id, is_approval }) =>
    is_approval
      ? `"${task_id}" waits for a decision, which the option approvals can give`
      : `"${task_id}" waits for ${watched_dag_id === null ? "an earlier run" : `the DAG "${watched_dag_id}"`}`,
  );
  return `The run of "${dagId}" can never end: ${[...new Set(causes)].join(", ") || "none of its tasks can start"}.`;
}

export async function follow(pool: pg.Pool, run: StartedRun, options: RunOptions): Promise<void> {
  const { onLog, realTime, signal } = options;
  const passOnLog = onLog && logStream(queryOn(pool), run.runKey, onLog);
  const jump = clockJumper();

  async function step(query: Query): Promise<boolean> {
    const [now] = await query<Progress>(progress, [run.runKey]);
    if (!now) throw new Error(`The run of "${run.dagId}" was deleted.`);
    if (now.hasEnded) return !now.owesCallbacks;
    if (now.lacksInterval) await checkTimetable(query, run.dagId);
    if ((await decideApprovals(query, run, options)) || now.isBusy) return false;
    if (now.seconds === null) throw new Error(await describeStandstill(query, run));
    if (!realTime) await jump(query, Math.max(now.seconds, 0));
    return false;
  }

  await inTransaction(pool, (query) => checkVerdicts(query, run, options));
  for (;;) {
    signal?.throwIfAborted();
    const isOver = await inTransaction(pool, step);
    await passOnLog?.();
    if (isOver) return;
    await sleep(realTime ? POLL_MS * 10 : POLL_MS);
  }
}
