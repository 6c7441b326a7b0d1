import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type Airflow, airflowOf } from "../peers/airflow/index.ts";
import { runToEnd } from "../peers/airflow/runs.ts";
import type { Installation } from "../rig/installation.ts";
import { takeTurns } from "../rig/timing.ts";
import type { Bench } from "../scenario.ts";
import { installWith, untilEnded } from "../workloads/millrace.ts";
import { clock } from "../workloads/standard.ts";

const now = (): number => performance.timeOrigin + performance.now();

async function inMillrace(site: Installation): Promise<number> {
  const runId = randomUUID();
  const start = now();
  await site.client.query("select millrace.trigger_dag($1, run_id => $2)", [clock.dagId, runId]);
  // Polling at once would compete with what is being timed.
  await sleep(30);
  await untilEnded(site, clock.dagId, 10);
  const began = await site.number("select value from millrace.xcoms where dag_id = $1 and run_id = $2", [
    clock.dagId,
    runId,
  ]);
  await sleep(10);
  return began - start;
}

function inAirflow(airflow: Airflow): Promise<number> {
  return airflow.inTurn(async () => {
    const runId = randomUUID();
    const start = now();
    await runToEnd(airflow, clock, [runId]);
    const { rows } = await airflow.client.query<{ value: number }>(
      "select value from xcom where run_id = $1",
      [runId],
    );
    if (!rows[0]) throw new Error("Airflow's task returned no time");
    return rows[0].value - start;
  });
}

/** From sending a trigger on an open connection until the task's own code reads the clock. */
export async function triggerLatency(bench: Bench): Promise<void> {
  const airflow = await airflowOf(bench);
  const site = await installWith(bench, "trigger", [clock]);
  const peers = airflow
    ? [{ name: "Airflow", measure: () => inAirflow(airflow), mostRounds: bench.sized(9, 2) }]
    : [];
  const [{ samples }, against] = await takeTurns(
    bench.sized(200, 10),
    { name: "Millrace", measure: () => inMillrace(site) },
    ...peers,
  );
  const row = { work: "From a trigger in SQL to the first task running", unit: "ms", samples };
  bench.record({ ...row, against, target: { times: 20 } });
  bench.record({ ...row, percentile: 99 });
}
