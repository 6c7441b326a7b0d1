// Brings an empty database to where it has something of every kind, and runs in every state.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import type pg from "pg";

const launcher = path.join(import.meta.dirname, "../launcher/millrace.js");
const PATIENCE_MS = 120_000;
/** Short, since whoever restores the database waits this long for the running tasks to count as lost. */
const LEASE_SECONDS = 5;

export interface Site {
  url: string;
  projectFolder: string;
  pool: pg.Pool;
}

const RECORDS = `
  select set_pool('warehouse', 2, 'The nightly loads'), set_pool('closed', 0), set_pool('last', 0);
  select set_variable('region', 'Kantō');
  select import_calendar('office', '[{"day": "2090-01-02", "name": "振替休日"}]');
  select create_role('Finance');
  select grant_permission('Finance', 'read_dags', 'approving');
  select create_user('approver', 'test-only password', '{Finance}'), create_user('operator', roles => '{Op}');
  select create_token('reports', username => 'operator')`;

const ORDERS = `
  select hold_task('held', null, 'publish', 'Wait for the audit');
  select trigger_dag(dag_id, '{"batch": 1}', 'first') from dags where dag_id not in ('backfilled', 'planned', 'on_assets');
  select trigger_dag('queued', run_id => 'second');
  select set_note('ended', 'first', 'Ask the bank');
  select backfill('backfilled', '2021-03-01', '2021-03-04', max_active_runs => 2);
  select skip_run('planned', 'scheduled__2090-01-03T09:00:00+00:00', 'Stocktaking');
  select move_run('planned', 'scheduled__2090-01-04T09:00:00+00:00', '2090-01-04 12:00')`;

/** Where the runs come to rest: a view, and how many of its rows. */
const AT_REST: [rows: string, count: number][] = [
  ["dag_runs where dag_id = 'ended' and state = 'failed'", 1],
  ["dag_runs where dag_id = 'queued' and state = 'queued'", 1],
  ["task_logs where line = 'try 1'", 3],
  ["task_instances where state = 'running'", 3],
  ["task_instances where state = 'queued' and task_id = 'open_secrets'", 1],
  ["task_instances where state = 'queued' and dag_id = 'backfilled'", 2],
  ["task_instances where state = 'deferred'", 2],
  ["task_instances where state = 'up_for_retry'", 1],
  ["why_waiting('held', 'first', 'publish') where reason = 'held'", 1],
  ["approvals where state = 'pending'", 1],
  ["asset_triggers where run_id is null", 1],
];

async function kill(service: ChildProcess): Promise<void> {
  if (service.kill("SIGKILL")) await once(service, "exit");
}

/** Calls `use` while a worker is still running its tasks, and nothing else changes. */
export async function whileInFlight<Result>(site: Site, use: () => Promise<Result>): Promise<Result> {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(npm_|MILLRACE_)/.test(name));
  const settings = { MILLRACE_DATABASE_URL: site.url, MILLRACE_LEASE_SECONDS: String(LEASE_SECONDS) };
  const place = { cwd: site.projectFolder, env: { ...Object.fromEntries(inherited), ...settings } };
  const millrace = (...args: string[]): Promise<unknown> =>
    promisify(execFile)(process.execPath, [launcher, ...args], place);
  const start = (service: string): ChildProcess =>
    spawn(process.execPath, [launcher, service], {
      ...place,
      env: { ...place.env, MILLRACE_LOG_LEVEL: "error" },
      stdio: ["ignore", "ignore", "inherit"],
    });
  const sql = (text: string): Promise<unknown> =>
    site.pool.query(`set local search_path = millrace; ${text}`);

  async function until(rows: string, count: number): Promise<void> {
    const deadline = Date.now() + PATIENCE_MS;
    while ((await site.pool.query(`select from millrace.${rows}`)).rowCount !== count) {
      if (Date.now() > deadline) throw new Error(`There never were ${count} of millrace.${rows}`);
      await sleep(50);
    }
  }

  cpSync(path.join(import.meta.dirname, "dags"), path.join(site.projectFolder, "dags"), { recursive: true });
  await millrace("db", "migrate");
  await sql(RECORDS);
  await millrace("variables", "set", "api_token", "test-only-token");
  const uri = "postgres://etl:test-only-password@db.example.com/shop?private_key=test-only-key";
  await millrace("connections", "add", "warehouse", "--conn-uri", uri);

  const [scheduler, worker] = [start("scheduler"), start("worker")];
  try {
    await until("upcoming_runs where logical_date = '2090-01-05 09:00Z'", 1);
    await sql(ORDERS);
    for (const [rows, count] of AT_REST) await until(rows, count);

    // With no scheduler, a callback and a backfill's planning stay behind as jobs.
    await kill(scheduler);
    await sql("select set_pool('last', 1), backfill('backfilled', '2022-03-01', '2022-03-02')");
    await until("callbacks where state = 'queued'", 1);
    return await use();
  } finally {
    await Promise.all([scheduler, worker].map(kill));
  }
}
