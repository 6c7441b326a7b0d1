import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { copyFile, mkdir, rm, writeFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import path from "node:path";
import type { Place } from "../../rig/programs.ts";
import type { Workload } from "../../workloads/workload.ts";

export interface Project {
  place: Place;
  origin: string;
  login: { username: string; password: string };
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

async function writeDags(folder: string, timed: Workload[], listed: Workload[]): Promise<void> {
  await mkdir(folder, { recursive: true });
  await copyFile(path.join(import.meta.dirname, "dags.py"), path.join(folder, "workloads.py"));
  await writeFile(path.join(folder, ".airflowignore"), "workloads.py\n");
  // Airflow parses only files that name it.
  const write = (name: string, maker: string, workloads: Workload[]): Promise<void> => {
    const lines = workloads.map((workload) => `${workload.dagId} = ${maker}(${JSON.stringify(workload)})\n`);
    return writeFile(
      path.join(folder, `${name}.py`),
      `# airflow DAG\nfrom workloads import ${maker}\n\n${lines.join("")}`,
    );
  };
  for (const workload of timed) await write(`timed_${workload.dagId}`, "define", [workload]);
  await write("listed", "define_listed", listed);
}

/** Airflow's home folder and settings: tuned for short tasks, on loopback only, and reporting to nobody. */
export async function writeProject(
  home: string,
  environment: string,
  databaseUrl: string,
  timed: Workload[],
  listed: Workload[],
): Promise<Project> {
  await rm(home, { recursive: true, force: true });
  await writeDags(path.join(home, "dags"), timed, listed);
  const login = { username: "admin", password: randomUUID() };
  const passwords = path.join(home, "passwords.json");
  await writeFile(passwords, JSON.stringify({ [login.username]: login.password }), { mode: 0o600 });
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const env = {
    PATH: [path.join(environment, "bin"), process.env.PATH].join(path.delimiter),
    HOME: home,
    AIRFLOW_HOME: home,
    DO_NOT_TRACK: "1",
    SCARF_ANALYTICS: "false",
    AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: databaseUrl
      .replace(/^postgres:/, "postgresql+psycopg2:")
      .replace(/\?.*/, ""),
    AIRFLOW__CORE__EXECUTOR: "LocalExecutor",
    AIRFLOW__CORE__PARALLELISM: "16",
    AIRFLOW__CORE__LOAD_EXAMPLES: "False",
    AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION: "False",
    AIRFLOW__CORE__EXECUTION_API_SERVER_URL: `${origin}/execution/`,
    AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS: `${login.username}:admin`,
    AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE: passwords,
    AIRFLOW__SCHEDULER__SCHEDULER_IDLE_SLEEP_TIME: "0.05",
    AIRFLOW__DAG_PROCESSOR__MIN_FILE_PROCESS_INTERVAL: "3600",
    AIRFLOW__API__HOST: "127.0.0.1",
    AIRFLOW__API__PORT: String(port),
    AIRFLOW__API__BASE_URL: origin,
    AIRFLOW__API__WORKERS: "1",
    AIRFLOW__API_AUTH__JWT_SECRET: randomUUID() + randomUUID(),
  };
  return { place: { cwd: home, env }, origin, login };
}
