import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import type pg from "pg";
import type { CleanUps } from "../rig/clean-ups.ts";
import { sizes } from "./dags/sizes.ts";

const command = path.join(import.meta.dirname, "../../launcher/millrace.js");
const patienceMs = 300_000;

export interface Setting {
  url: string;
  client: pg.Client;
  folder: string;
  cleanUps: CleanUps;
}

export interface Site {
  origin: string;
  login: { username: string; password: string };
}

/** A scheduler, a worker and a webserver as people start them. They load the DAGs and make the history themselves. */
export async function startSite({ url, client, folder, cleanUps }: Setting): Promise<Site> {
  const env = {
    ...process.env,
    MILLRACE_DATABASE_URL: url,
    MILLRACE_DAGS: path.join(import.meta.dirname, "dags"),
    MILLRACE_HOME: folder,
    MILLRACE_LOG_LEVEL: "warn",
  };
  execFileSync(process.execPath, [command, "db", "migrate"], { env, cwd: folder });
  let hasLostProcess = false;
  function start(...args: string[]): NodeJS.ReadableStream {
    const child = spawn(process.execPath, [command, ...args], {
      env,
      cwd: folder,
      stdio: ["ignore", "pipe", "inherit"],
    });
    const exited = once(child, "exit").then(() => (hasLostProcess = true));
    cleanUps.push(async () => {
      child.kill();
      await exited;
    });
    return child.stdout;
  }

  async function until(count: number, rows: string): Promise<void> {
    const deadline = Date.now() + patienceMs;
    while (!(await client.query(`select from ${rows} having count(*) >= $1`, [count])).rowCount) {
      if (Date.now() > deadline || hasLostProcess) throw new Error(`There were never ${count} of ${rows}`);
      await sleep(500);
    }
  }

  start("scheduler").resume();
  start("worker").resume();
  const origin = await addressIn(start("webserver", "--host", "127.0.0.1", "--port", "0"));
  const login = { username: "admin", password: randomUUID() };
  await client.query("select millrace.create_user($1, $2, '{Admin}')", [login.username, login.password]);
  await until(sizes.dags, "millrace.dags");

  const { dagsWithHistory, history, runs, tasks, logLines } = sizes;
  await client.query(`
    select millrace.trigger_dag('talkative', run_id => 'long');
    select millrace.trigger_dag('large') from generate_series(1, ${runs});
    select millrace.trigger_dag(dag_id)
    from (select dag_id from millrace.dags order by dag_id limit ${dagsWithHistory}) listed, generate_series(1, ${history})`);
  await until(1 + runs + dagsWithHistory * history, "millrace.dag_runs where end_date is not null");
  await until(runs * tasks, "millrace.task_instances where dag_id = 'large' and state = 'success'");
  await until(logLines, "millrace.task_logs where dag_id = 'talkative'");
  // Autovacuum would otherwise do this in the middle of the timings.
  await client.query("vacuum analyze");
  return { origin, login };
}

async function addressIn(output: NodeJS.ReadableStream): Promise<string> {
  for await (const line of createInterface(output)) {
    const address = /ready at (http\S+)/.exec(line)?.[1];
    if (address) return address;
  }
  throw new Error("The webserver ended before it was ready");
}
