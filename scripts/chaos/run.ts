import { randomBytes } from "node:crypto";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createPool } from "../../db/client/connect.ts";
import { migrate } from "../../db/client/migrator/migrate.ts";
import { folderVariable, now, origin, originVariable, recordIn } from "./dags/record.ts";
import { intervalSeconds, pools } from "./dags/rules.ts";
import { Databases } from "./databases.ts";
import { type Evidence, gatherEvidence, isJudged } from "./evidence.ts";
import { Faults, leaseMs } from "./faults.ts";
import type { Journal } from "./journal.ts";
import { Operator } from "./operator.ts";
import { sabotage, type sabotages } from "./sabotage.ts";
import { Service } from "./service.ts";
import { findProcessesOf } from "./strays.ts";
import { comesTrue, waitUntil } from "./waiting.ts";

export interface Plan {
  seed: number;
  faults: number;
  tasks: number;
  only: string[];
  break?: keyof typeof sabotages;
}

/** Work that has not moved for this long after the last fault is stuck. A job that failed thrice waits 20 s. */
const stuckMs = 75_000;
const recountMs = 1000;

async function prepareDatabase(url: string, plan: Plan): Promise<void> {
  await migrate(url);
  const pool = createPool(url, "chaos");
  for (const [name, slots] of Object.entries(pools))
    await pool.query("select millrace.set_pool($1, $2)", [name, slots]);
  if (plan.break) await sabotage(pool, plan.break);
  await pool.end();
}

async function startServices(
  folder: string,
  databases: Databases,
  journal: Journal,
  from: number,
): Promise<Service[]> {
  cpSync(path.join(import.meta.dirname, "dags"), path.join(folder, "dags"), { recursive: true });
  writeFileSync(path.join(folder, "package.json"), "{}");
  writeFileSync(recordIn(folder), "");
  // Nothing else is inherited, so no setting can lead a process to a real installation.
  const env = {
    PATH: process.env.PATH,
    NODE_COMPILE_CACHE: path.join(import.meta.dirname, "../../node_modules/.cache/node"),
    MILLRACE_LEASE_SECONDS: String(leaseMs / 1000),
    MILLRACE_LOG_LEVEL: "debug",
    MILLRACE_SECRET_KEY: randomBytes(32).toString("base64"),
    CHAOS_START_DATE: new Date(from).toISOString(),
    [folderVariable]: folder,
    [originVariable]: String(origin),
  };
  const wrongClock = { ...env, NODE_OPTIONS: `--import=${import.meta.resolve("./wrong-clock.ts")}` };
  const services: Service[] = [];
  for (const name of ["scheduler-1", "scheduler-2", "worker-1", "worker-2", "worker-3"]) {
    const role = name.startsWith("worker") ? "worker" : "scheduler";
    const args = role === "worker" ? ["--slots", "6"] : [];
    const proxy = await databases.newProxy();
    services.push(
      new Service({ name, role, args, folder, proxy, journal, env: name === "worker-3" ? wrongClock : env }),
    );
  }
  await Promise.all(services.map((service) => service.ready()));
  return services;
}

async function keepRecounting(operator: Operator, journal: Journal, signal: AbortSignal): Promise<void> {
  const recount = readFileSync(path.join(import.meta.dirname, "checks/recount.sql"), "utf8");
  while (await sleep(recountMs, true, { signal }).catch(() => false)) {
    const rows = await operator.ask<{ message: string }>(recount);
    if (rows) journal.recounts++;
    for (const { message } of rows ?? []) journal.violate("counters", message);
  }
}

/** Waits until all that is judged has ended, or has stopped moving. */
async function settle(operator: Operator, until: number, patienceMs: number): Promise<void> {
  const countLeft = `
    with judged as (select * from millrace.dag_runs where ${isJudged})
    select (select coalesce(sum(1 + unfinished_tasks), 0) from judged where state in ('queued', 'running'))
      + (select count(*) from millrace.callbacks c join judged using (dag_id, run_id) where c.state = 'queued')
      + $2 - (select count(distinct dag_id) from millrace.dag_runs where not ${isJudged}) as left`;
  let least = Infinity;
  for (let movedAt = now(); least > 0 && now() < movedAt + patienceMs; await sleep(250)) {
    const rows = await operator.ask<{ left: string }>(countLeft, until, Object.keys(intervalSeconds).length);
    const left = Number(rows?.[0]?.left ?? Infinity);
    if (left < least) [least, movedAt] = [left, now()];
  }
}

/** Runs the workload under faults, lets it finish, stops Millrace, and returns what there is to judge. */
export async function runChaos(plan: Plan, folder: string, journal: Journal): Promise<Evidence> {
  const databases = new Databases(folder);
  await databases.start();
  await prepareDatabase(databases.url, plan);
  const from = Math.floor(now() / 1000) * 1000;
  const services = await startServices(folder, databases, journal, from);
  const proxy = await databases.newProxy();
  const operator = new Operator(proxy.url, journal, plan.seed);
  const [unloaded] =
    (await operator.ask<{ message: string }>("select message from millrace.import_errors")) ?? [];
  if (unloaded) throw new Error(`The workload did not load: ${unloaded.message}`);
  const leaveTransactionOpen = operator.leaveTransactionOpen.bind(operator);
  const loseOperatorsReply = (): void => {
    for (const text of ["trigger_dag", "mapIndex"]) void proxy.loseReply(text, "operator");
  };

  // Faults and triggers wait for each other, so both are spread over the whole run.
  let wantedTasks = 0;
  async function pace(step: number): Promise<void> {
    const earlier = wantedTasks;
    wantedTasks = Math.min(1, (step + 1) / (plan.faults + 1)) * plan.tasks;
    while (operator.tasksTriggered < earlier) {
      const triggered = operator.tasksTriggered;
      await waitUntil("the backlog of runs shrinks", () => operator.tasksTriggered > triggered);
    }
    if (step > 0 && step % 25 === 0) console.log(`${step} faults, ${operator.tasksTriggered} tasks`);
  }

  const [operating, counting] = [new AbortController(), new AbortController()];
  const recounting = keepRecounting(operator, journal, counting.signal);
  async function attack(): Promise<void> {
    await new Faults(
      { databases, services, loseOperatorsReply, leaveTransactionOpen, journal },
      plan.seed,
    ).inflict(plan.faults, plan.only, pace);
    await pace(plan.faults);
    await pace(plan.faults + 1);
    await waitUntil("running tasks have been cleared", () => operator.clearsOfRunningTasks >= 3);
    operating.abort();
  }
  await Promise.all([
    attack(),
    operator.keepTriggering(() => wantedTasks, operating.signal),
    operator.keepClearing(operating.signal),
    operator.keepReleasing(operating.signal),
  ]);
  await operator.releaseAll();

  const to = now();
  await settle(operator, to, plan.break ? leaseMs : stuckMs);
  counting.abort();
  await Promise.all([recounting, ...services.map((service) => service.retire())]);
  await operator.close();
  await comesTrue(() => findProcessesOf(folder).length === 0, 10_000);
  for (const { pid, commandLine } of findProcessesOf(folder))
    journal.violate("processes", `Process ${pid} was left behind: ${commandLine.slice(0, 200)}`);
  return gatherEvidence(databases.url, folder, journal, { from, to });
}
