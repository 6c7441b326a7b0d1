import { copyFile, mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { install, type Installation, startScheduler, startWorkers } from "../rig/installation.ts";
import type { Service } from "../rig/programs.ts";
import { assertCount, type Contender } from "../rig/timing.ts";
import type { Bench } from "../scenario.ts";
import { talk, tasksIn, type Workload } from "./workload.ts";

/** Writes a DAG file for each, and waits until a scheduler has loaded them. */
export async function load(site: Installation, workloads: Workload[]): Promise<void> {
  const library = path.join(site.dagsFolder, "library");
  await mkdir(library, { recursive: true });
  await writeFile(path.join(site.dagsFolder, ".millraceignore"), "library/\n");
  for (const file of ["define.ts", "workload.ts"])
    await copyFile(path.join(import.meta.dirname, file), path.join(library, file));
  for (const workload of workloads) {
    const source = `import { define } from "./library/define.ts";\n\ndefine(${JSON.stringify(workload)});\n`;
    await writeFile(path.join(site.dagsFolder, `${workload.dagId}.ts`), source);
  }
  await untilLoaded(
    site,
    workloads.map(({ dagId }) => dagId),
  );
}

export async function untilLoaded(site: Installation, dagIds: string[]): Promise<void> {
  await site.until("the DAGs to load", async () => {
    const { rows } = await site.client.query("select filename, message from millrace.import_errors limit 1");
    if (rows[0]) throw new Error(`A DAG file didn't load: ${JSON.stringify(rows[0])}`);
    return (await site.count("millrace.dags where dag_id = any ($1)", [dagIds])) === dagIds.length;
  });
}

/** Starts a scheduler and a worker, with default settings apart from the slots. */
export async function startEngine(
  bench: Bench,
  site: Installation,
  workloads: Workload[],
): Promise<[scheduler: Service, ...workers: Service[]]> {
  const scheduler = startScheduler(site);
  const workers = await startWorkers(site, bench.options.slots);
  await load(site, workloads);
  return [scheduler, ...workers];
}

export async function installWith(bench: Bench, name: string, workloads: Workload[]): Promise<Installation> {
  const site = await install(bench, name);
  await startEngine(bench, site, workloads);
  return site;
}

export function untilEnded(site: Installation, dagId: string, pollMs = 200): Promise<void> {
  return site.untilCount(
    0,
    "millrace.dag_runs where dag_id = $1 and state in ('queued', 'running')",
    [dagId],
    pollMs,
  );
}

/** The runs of one trigger. */
export interface Batch {
  /** As text, which keeps the microseconds. */
  since: string;
  runIds: string[];
}

export async function trigger(site: Installation, { dagId, runs }: Workload): Promise<Batch> {
  const { rows } = await site.client.query<Batch>(
    `select statement_timestamp()::text as since, array_agg(millrace.trigger_dag($1)) as "runIds" from generate_series(1, $2)`,
    [dagId, runs],
  );
  return rows[0]!;
}

/** Throws unless a worker ran every task once, and values and logs came through. */
export async function assertAllRan(site: Installation, workload: Workload, { runIds }: Batch): Promise<void> {
  const { dagId, runs, tasks, body } = workload;
  const count = (view: string, condition: string): Promise<number> =>
    site.count(`millrace.${view} where dag_id = $1 and run_id = any ($2) and ${condition}`, [dagId, runIds]);
  const once = "state = 'success' and try_number = 1 and worker_id is not null";
  assertCount(`tasks of ${dagId} that ran once`, await count("task_instances", once), tasksIn(workload));
  const last = `task_id = 'task_${tasks - 1}'`;
  if (body === "relay")
    assertCount("right sums", await count("xcoms", `${last} and value = '${tasks}'`), runs);
  if (body === "talk") {
    assertCount(
      "whole values",
      await count("xcoms", `${last} and length(value #>> '{}') = ${talk.bytes}`),
      runs,
    );
    assertCount("whole logs", await count("task_tries", `log_lines >= ${talk.lines}`), tasksIn(workload));
  }
}

/** The milliseconds from the trigger to the last run's end, by the database's clock. */
export async function elapsedMs(
  site: Installation,
  dagId: string,
  { since, runIds }: Batch,
): Promise<number> {
  return site.number(
    "select date_part('epoch', max(end_date) - $3) * 1000 from millrace.dag_runs where dag_id = $1 and run_id = any ($2)",
    [dagId, runIds, since],
  );
}

export async function timeWorkload(site: Installation, workload: Workload): Promise<number> {
  const batch = await trigger(site, workload);
  await untilEnded(site, workload.dagId);
  await assertAllRan(site, workload, batch);
  return elapsedMs(site, workload.dagId, batch);
}

export const rateOf = ({ runs, tasks }: Workload, ms: number): number => (runs * tasks * 1000) / ms;

/** Measures tasks a second. */
export function atWork(site: Installation, workload: Workload, name = "Millrace"): Contender {
  return { name, measure: async () => rateOf(workload, await timeWorkload(site, workload)) };
}
