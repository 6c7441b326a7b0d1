import { grouped } from "../results/table.ts";
import { install, type Installation, reopen } from "../rig/installation.ts";
import type { Bench } from "../scenario.ts";
import { startEngine, trigger } from "../workloads/millrace.ts";
import { range, type Workload } from "../workloads/workload.ts";
import { multiplyModels } from "./generate.ts";

const dagIdOf = (index: number): string => `team_${String(index).padStart(3, "0")}`;

/** It has a fifth of all runs. */
export const busyDagId = dagIdOf(0);
export const ordinaryDagId = dagIdOf(3);

/** Most have 20 tasks. One in twenty has 200, and one in twenty maps over 50 items. */
function dagAt(index: number): Workload {
  const dagOptions = {
    owner: `owner_${index % 20}`,
    tags: [`area_${index % 10}`],
    params: { fail: false },
    schedule: "@daily",
    startDate: "2100-01-01",
  };
  const usual = { dagId: dagIdOf(index), runs: 16, body: "varied", seed: index + 1, dagOptions } as const;
  if (index % 20 === 2) return { ...usual, form: "mapped", tasks: 50 };
  return { ...usual, form: "random", tasks: index % 20 === 1 ? 200 : 20 };
}

/** Its runs stay live, so that lists of what is running or queued have rows. */
const stuck: Workload = { dagId: "stuck", form: "fan", runs: 20, tasks: 10, taskOptions: { pool: "closed" } };

async function build(bench: Bench, name: string, instances: number): Promise<Installation> {
  console.error(`  Generating ${grouped(instances)} task instances of history in the database ${name}`);
  const site = await install(bench, name, { lasts: true });
  const dags = range(bench.sized(200, 4)).map(dagAt);
  await site.client.query("select millrace.set_pool('closed', 0)");
  const first = await startEngine(bench, site, [...dags, stuck]);
  await site.client.query(
    `select millrace.trigger_dag(dag_id, jsonb_build_object('fail', fail), 'model_' || fail)
     from unnest($1::text[]) dag_id, unnest('{false,true}'::boolean[]) fail`,
    [dags.map(({ dagId }) => dagId)],
  );
  for (const state of ["success", "failed"])
    await site.untilCount(dags.length, "millrace.dag_runs where state = $1", [state]);
  await Promise.all(first.map((service) => service.stop()));

  await multiplyModels(bench, site, instances);
  const second = await startEngine(bench, site, []);
  await trigger(site, stuck);
  await site.untilCount(stuck.runs, "millrace.dag_runs where state = 'running'");
  await Promise.all(second.map((service) => service.stop()));
  // A history that grew over a year would long have had these.
  while (await site.count("millrace_engine.count_instances(20000) has_more where has_more"));
  await site.client.query("vacuum (freeze, analyze)");
  await site.client.query("checkpoint");
  await site.client.query(`comment on database ${name} is 'complete'`);
  return site;
}

/** An installation with this many task instances behind it, and nothing running. It is built once for each server. */
export async function withHistory(bench: Bench, instances: number): Promise<Installation> {
  const name = `history_${instances}`;
  const { rowCount } = await bench.server.client.query(
    "select from pg_database where datname = $1 and shobj_description(oid, 'pg_database') = 'complete'",
    [name],
  );
  if (!rowCount) return build(bench, name, instances);
  return reopen(bench, name).catch((error: unknown) => {
    console.error(`  The kept history doesn't fit this version. ${String(error)}`);
    return build(bench, name, instances);
  });
}

/** The full size and a tenth of it. */
export function historySizes(bench: Bench): { full: number; tenth: number } {
  const full = bench.sized(10_000_000, 50_000);
  return { full, tenth: Math.round(full / 10) };
}
