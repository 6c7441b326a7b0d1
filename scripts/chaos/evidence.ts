import { open } from "node:fs/promises";
import pg from "pg";
import { type Entry, type Instance, recordIn, type Stamp } from "./dags/record.ts";
import type { Journal } from "./journal.ts";

export interface RunName {
  dagId: string;
  runId: string;
}

export interface Run extends RunName {
  state: string;
  isScheduled: boolean;
  logicalDate: number;
  ticket: number | null;
  width: number | null;
}

export interface StoredInstance extends Stamp {
  state: string | null;
  /** The stamps in its XComs. */
  stored: Stamp[];
}

export interface Try extends Stamp {
  state: string;
  error: string | null;
  from: number;
  to: number | null;
  workerPid: number;
  workerState: string;
}

/** One start of a task's code, and all that it wrote afterwards. */
export interface Execution {
  start: Entry & { event: "start" };
  entries: Entry[];
  lastSeenAt: number;
  returnedAt?: number;
}

/** What Millrace says happened. */
export interface Account {
  runs: Run[];
  instances: StoredInstance[];
  tries: Try[];
  edges: { dagId: string; upstream: string; downstream: string }[];
  missed: { dagId: string; from: number; to: number }[];
  callbacks: (Stamp & { event: string; state: string })[];
}

export interface Evidence extends Account {
  journal: Journal;
  record: Entry[];
  /** Scheduled runs are judged if their intervals lie in this time. */
  period: { from: number; to: number };
}

export const runName = ({ dagId, runId }: RunName): string => `${dagId} ${runId}`;
export const instanceName = (one: RunName & Instance): string =>
  `${runName(one)} ${one.taskId}[${one.mapIndex}]`;
export const tryName = (stamp: Stamp): string => `${instanceName(stamp)} try ${stamp.tryNumber}`;

export function indexBy<Item>(items: Item[], name: (item: Item) => string): Map<string, Item> {
  return new Map(items.map((item) => [name(item), item]));
}

/** In the order in which they started. */
export function executionsIn(record: Entry[]): Execution[] {
  const executions: Execution[] = [];
  const latest = new Map<string, Execution>();
  for (const entry of record) {
    if (entry.event === "start") {
      executions.push({ start: entry, entries: [], lastSeenAt: entry.at });
      latest.set(tryName(entry), executions.at(-1) as Execution);
    }
    const execution = latest.get(tryName(entry));
    if (!execution || entry.event === "callback") continue;
    execution.entries.push(entry);
    execution.lastSeenAt = entry.at;
    if (entry.event === "return") execution.returnedAt = entry.at;
  }
  return executions;
}

const ms = (column: string): string => `1000 * date_part('epoch', ${column})`;
const run = 'dag_id as "dagId", run_id as "runId"';
const instance = `${run}, coalesce(task_id, '') as "taskId", map_index as "mapIndex"`;

/** Of the table `millrace.dag_runs`. Schedules go on firing, so runs for later intervals are left out. */
export const isJudged = "(run_type = 'manual' or data_interval_end <= to_timestamp($1::float8 / 1000))";

const queries: Record<keyof Account, string> = {
  runs: `select ${run}, state, run_type = 'scheduled' as "isScheduled", ${ms("logical_date")} as "logicalDate",
    conf -> 'ticket' as ticket, conf -> 'width' as width from millrace.dag_runs where ${isJudged}`,
  instances: `select ${instance}, try_number as "tryNumber", state, coalesce(stored, '[]') as stored
    from millrace.task_instances left join (
      select dag_id, run_id, task_id, map_index, jsonb_agg(distinct stamp) as stored
      from millrace.xcoms, jsonb_path_query(value::jsonb, '$[*]') stamp group by 1, 2, 3, 4
    ) x using (dag_id, run_id, task_id, map_index)`,
  tries: `select ${instance}, try_number as "tryNumber", t.state, error, ${ms("start_date")} as from,
    ${ms("end_date")} as to, w.pid as "workerPid", w.state as "workerState"
    from millrace.task_tries t join millrace.workers w using (worker_id)`,
  edges: `select dag_id as "dagId", upstream_task_id as upstream, downstream_task_id as downstream
    from millrace.task_edges where is_current`,
  missed: `select dag_id as "dagId", ${ms("logical_date")} as from, ${ms("last_logical_date")} as to
    from millrace.missed_intervals`,
  callbacks: `select ${instance}, task_try_number as "tryNumber", event, state from millrace.callbacks`,
};

export async function gatherEvidence(
  url: string,
  folder: string,
  journal: Journal,
  period: Evidence["period"],
): Promise<Evidence> {
  const client = new pg.Client(url);
  await client.connect();
  await client.query("analyze");
  const tables: Record<string, unknown> = {};
  for (const [name, text] of Object.entries(queries))
    tables[name] = (await client.query(text, name === "runs" ? [period.to] : [])).rows;
  await client.end();
  const account = tables as unknown as Account;

  const record: Entry[] = [];
  for await (const line of (await open(recordIn(folder))).readLines()) record.push(JSON.parse(line) as Entry);
  record.sort((a, b) => a.at - b.at);

  const judged = new Set(account.runs.map(runName));
  // A manual run that Millrace has forgotten is judged too.
  const ofJudged = (one: RunName): boolean => judged.has(runName(one)) || one.runId.startsWith("manual");
  return {
    ...account,
    instances: account.instances.filter(ofJudged),
    tries: account.tries.filter(ofJudged),
    callbacks: account.callbacks.filter(ofJudged),
    record: record.filter(ofJudged),
    journal,
    period,
  };
}
