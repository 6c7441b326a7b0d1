import { randomUUID } from "node:crypto";
import { waitFor } from "../../rig/programs.ts";
import { assertCount, type Contender } from "../../rig/timing.ts";
import { rateOf } from "../../workloads/millrace.ts";
import { range, tasksIn, type Workload } from "../../workloads/workload.ts";
import type { Airflow } from "./index.ts";

/** Triggers runs, waits for them, and gives the time of the last one's end. Throws unless every task succeeded. */
export async function runToEnd(airflow: Airflow, workload: Workload, runIds: string[]): Promise<number> {
  const { client, services } = airflow;
  const trigger = (runId: string): Promise<unknown> =>
    airflow.rest(`/dags/${workload.dagId}/dagRuns`, { dag_run_id: runId, logical_date: null });
  await Promise.all(runIds.map(trigger));
  const end = await waitFor(`Airflow's ${workload.dagId}`, services, async () => {
    const { rows } = await client.query<{ end: Date }>(
      "select max(end_date) as end from dag_run where run_id = any ($1) having count(end_date) = cardinality($1)",
      [runIds],
    );
    return rows[0]?.end;
  });
  const { rowCount } = await client.query(
    "select from task_instance where run_id = any ($1) and state = 'success' and try_number <= 1",
    [runIds],
  );
  assertCount("tasks of Airflow", rowCount ?? 0, tasksIn(workload));
  return end.getTime();
}

/** Measures tasks a second, on Airflow's own size of a workload. Empty if it has none, or isn't there. */
export function airflowAtWork(airflow: Airflow | undefined, { dagId }: Workload): Contender[] {
  const workload = airflow?.workloads.find((own) => own.dagId === dagId);
  if (!airflow || !workload) return [];
  const measure = (): Promise<number> =>
    airflow.inTurn(async () => {
      const start = Date.now();
      return rateOf(
        workload,
        (await runToEnd(
          airflow,
          workload,
          range(workload.runs).map(() => randomUUID()),
        )) - start,
      );
    });
  return [{ name: "Airflow", measure, mostRounds: 3 }];
}
