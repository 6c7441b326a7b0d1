import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { assertAllRan, type Contender } from "./contender.ts";
import { deferredTasks, type ShapeName, shapes } from "./dags/shapes.ts";

const command = path.join(import.meta.dirname, "../launcher/millrace.js");
const patienceMs = 300_000;

export interface Millrace extends Contender {
  /** Leaves many tasks deferred for the rest of the benchmark. */
  deferTasks(): Promise<void>;
}

/** A scheduler and a worker as people start them, with default settings apart from the slots. */
export async function startMillrace(url: string, folder: string, slots: number): Promise<Millrace> {
  const env = {
    ...process.env,
    MILLRACE_DATABASE_URL: url,
    MILLRACE_DAGS: path.join(import.meta.dirname, "dags"),
    MILLRACE_HOME: folder,
    MILLRACE_LOG_LEVEL: "warn",
  };
  execFileSync(process.execPath, [command, "db", "migrate"], { env, cwd: folder });
  const processes = [["scheduler"], ["worker", "--slots", String(slots)]].map((args) =>
    spawn(process.execPath, [command, ...args], { env, cwd: folder, stdio: ["ignore", 2, 2] }),
  );
  const client = new pg.Client(url);
  await client.connect();

  async function count(rows: string, values: unknown[] = []): Promise<number> {
    const result = await client.query<{ n: number }>(`select count(*)::integer as n from ${rows}`, values);
    return result.rows[0]?.n ?? 0;
  }

  async function until(what: string, isDone: () => Promise<boolean>, pollMs: number): Promise<void> {
    const deadline = Date.now() + patienceMs;
    while (!(await isDone())) {
      if (Date.now() > deadline || processes.some(hasEnded)) throw new Error(`Millrace never got to ${what}`);
      await sleep(pollMs);
    }
  }

  async function time(dagId: ShapeName): Promise<number> {
    const { runs, tasks, form } = shapes[dagId];
    const { rows } = await client.query<{ since: string }>(
      "select statement_timestamp()::text as since, count(millrace.trigger_dag($1)) from generate_series(1, $2)",
      [dagId, runs],
    );
    const values = [dagId, rows[0]?.since];
    const live = "millrace.dag_runs where dag_id = $1 and state in ('queued', 'running')";
    await until(`the end of ${dagId}`, async () => (await count(live, [dagId])) === 0, 200);

    const ran = await count(
      `millrace.task_tries where dag_id = $1 and start_date > $2 and state = 'success' and try_number = 1`,
      values,
    );
    assertAllRan("Millrace", ran, runs * (tasks + Number(form === "mapped")));
    const elapsed = await client.query<{ ms: number }>(
      "select date_part('epoch', max(end_date) - $2) * 1000 as ms from millrace.dag_runs where dag_id = $1",
      values,
    );
    return elapsed.rows[0]?.ms ?? NaN;
  }

  async function deferTasks(): Promise<void> {
    await client.query("select millrace.trigger_dag('deferred')");
    const deferred = "millrace.task_instances where dag_id = 'deferred' and state = 'deferred'";
    await until("deferring its tasks", async () => (await count(deferred)) === deferredTasks, 1000);
    assertAllRan(
      "Millrace's workers, which should be idle,",
      await count("millrace.workers where running_tasks > 0"),
      0,
    );
  }

  async function stop(): Promise<void> {
    await client.end();
    await Promise.all(
      processes.filter((child) => !hasEnded(child) && child.kill()).map((child) => once(child, "exit")),
    );
  }

  try {
    await until("loading its DAGs", async () => (await count("millrace.dags")) > 0, 100);
  } catch (error) {
    await stop();
    throw error;
  }
  return { time, deferTasks, stop };
}

function hasEnded(child: ChildProcess): boolean {
  return child.exitCode !== null || child.signalCode !== null;
}
