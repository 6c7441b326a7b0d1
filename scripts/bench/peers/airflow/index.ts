import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type pg from "pg";
import { fetchJson } from "../../rig/doors.ts";
import { runProgram, type Service, startService, waitFor } from "../../rig/programs.ts";
import { connect, createDatabase } from "../../rig/server.ts";
import type { Bench } from "../../scenario.ts";
import { listed } from "../../workloads/listed.ts";
import { chain, clock, fanOut, manyRuns, mapped } from "../../workloads/standard.ts";
import type { Workload } from "../../workloads/workload.ts";
import { writeProject } from "./project.ts";

/** A scheduler with the LocalExecutor, a DAG processor and an API server. */
export interface Airflow {
  services: Service[];
  client: pg.Client;
  /** Its own, smaller versions of the standard workloads. */
  workloads: Workload[];
  cli(...args: string[]): Promise<string>;
  /** Takes a path below /api/v2. */
  rest(path: string, body?: object): Promise<unknown>;
  /** It is suspended outside its turns, since even idle it would take the others' CPU. */
  inTurn<Result>(work: () => Promise<Result>): Promise<Result>;
}

function workloadsFor(bench: Bench): Workload[] {
  return [
    { ...chain(bench), tasks: bench.sized(20, 3) },
    { ...fanOut(bench), tasks: bench.sized(64, 4) },
    { ...manyRuns(bench), runs: bench.sized(8) },
    { ...mapped(bench), tasks: bench.sized(64, 4) },
    clock,
  ];
}

/** Never inside a transaction that has written, which would hold back vacuum in every database. */
async function suspend(services: Service[], client: pg.Client): Promise<void> {
  await waitFor("a moment to suspend Airflow", services, async () => {
    for (const service of services) service.signal("SIGSTOP");
    await sleep(50);
    const { rowCount } = await client.query(
      "select from pg_stat_activity where datname = current_database() and backend_xid is not null",
    );
    if (rowCount) for (const service of services) service.signal("SIGCONT");
    return !rowCount;
  });
}

async function start(bench: Bench, environment: string): Promise<Airflow> {
  console.error("  Starting Airflow");
  const { server } = bench;
  const url = await createDatabase(server, "airflow", server.cleanUps);
  const workloads = workloadsFor(bench);
  const { place, origin, login } = await writeProject(
    path.join(server.folder, "airflow"),
    environment,
    url,
    workloads,
    listed,
  );
  const program = path.join(environment, "bin/airflow");
  const cli = (...args: string[]): Promise<string> => runProgram(program, args, place);
  await cli("db", "migrate");
  const client = await connect(url, server.cleanUps);
  // The scheduler's log server would listen on every address.
  const services = [["api-server"], ["dag-processor"], ["scheduler", "--skip-serve-logs"]].map((args) =>
    startService(program, args, place, server.cleanUps),
  );

  async function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    for (const service of services) service.signal("SIGCONT");
    // Its timers have all run out meanwhile.
    await sleep(300);
    return work().finally(() => suspend(services, client));
  }

  const token = await inTurn(async () => {
    await waitFor("Airflow's DAGs", services, async () => {
      const { rows } = await client.query<{ stacktrace: string }>("select stacktrace from import_error");
      if (rows[0]) throw new Error(rows[0].stacktrace);
      return (
        (await client.query("select distinct dag_id from serialized_dag")).rowCount ===
        workloads.length + listed.length
      );
    });
    await waitFor("Airflow's scheduler", services, async () =>
      Boolean((await client.query("select from job where job_type = 'SchedulerJob'")).rowCount),
    );
    const logIn = (): Promise<unknown> =>
      fetchJson(`${origin}/auth/token`, "none", login).catch(() => undefined);
    return ((await waitFor("Airflow's API", services, logIn, 500)) as { access_token: string }).access_token;
  });
  return {
    services,
    client,
    workloads,
    cli,
    inTurn,
    rest: (route, body) => fetchJson(`${origin}/api/v2${route}`, token, body),
  };
}

let started: Promise<Airflow> | undefined;

/** Started once for all scenarios. Undefined without `--airflow`, or if it failed to start, which is reported. */
export async function airflowOf(bench: Bench): Promise<Airflow | undefined> {
  const environment = bench.options.airflow;
  let airflow: Airflow | undefined;
  if (environment)
    await bench.attempt(
      "Airflow",
      async () => void (airflow = await (started ??= start(bench, environment))),
    );
  return airflow;
}
