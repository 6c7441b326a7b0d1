import { hourly, hoursFor } from "../workloads/hourly.ts";
import type { Feature, Input } from "./feature.ts";

export function runFeatures({ dagId, tasks, entries }: Input): Feature[] {
  const [inSql, inGraphql, inRest] = [
    `'${dagId}', 'extra'`,
    `dagId: "${dagId}", runId: "extra"`,
    `/dags/${dagId}/dagRuns`,
  ];
  const [create, remove] = [
    `select trigger_dag('${dagId}', run_id => 'extra')`,
    `select delete_run(${inSql})`,
  ];
  const extra = `where dag_id = '${dagId}' and run_id = 'extra'`;
  const [from, to] = hoursFor(entries);
  const openBackfills = "backfills where state <> 'cancelled'";
  return [
    {
      name: "trigger",
      sql: create,
      cli: ["dags", "trigger", dagId, "-r", "extra"],
      graphql: `mutation { triggerDag(${inGraphql}) { runId } }`,
      rest: [inRest, { dag_run_id: "extra" }],
      undo: remove,
      expect: { rows: tasks, of: `task_instances ${extra}` },
    },
    {
      name: "cancel a run",
      prepare: create,
      sql: `select cancel_run(${inSql})`,
      cli: ["dags", "cancel", dagId, "extra"],
      graphql: `mutation { cancelRun(${inGraphql}) { state } }`,
      rest: [`${inRest}/extra/cancel`, undefined, "POST"],
      undo: remove,
      expect: { rows: 1, of: `dag_runs ${extra} and state = 'failed'` },
    },
    {
      name: "delete a run",
      prepare: create,
      sql: remove,
      cli: ["dags", "delete-run", dagId, "extra", "-y"],
      graphql: `mutation { deleteRun(${inGraphql}) }`,
      rest: [`${inRest}/extra`, undefined, "DELETE"],
      expect: { rows: 0, of: `dag_runs ${extra}` },
    },
    {
      name: "pause",
      sql: `select pause_dag('${dagId}')`,
      cli: ["dags", "pause", dagId],
      graphql: `mutation { pauseDag(dagId: "${dagId}") { isPaused } }`,
      rest: [`/dags/${dagId}`, { is_paused: true }, "PATCH"],
      undo: `select unpause_dag('${dagId}')`,
      expect: { rows: 1, of: "dags where is_paused" },
    },
    {
      name: "backfill, until it is planned",
      sql: `select backfill('${hourly.dagId}', '${from}', '${to}')`,
      cli: ["backfill", "create", "--dag-id", hourly.dagId, "--from-date", from, "--to-date", to],
      graphql: `mutation { backfill(dagId: "${hourly.dagId}", fromDate: "${from}", toDate: "${to}") { backfillId } }`,
      rest: ["/backfills", { dag_id: hourly.dagId, from_date: from, to_date: to }],
      undo: `select cancel_backfill(backfill_id) from ${openBackfills};
        select delete_run(dag_id, run_id) from dag_runs where dag_id = '${hourly.dagId}'`,
      expect: { rows: 1, of: `${openBackfills} and total = ${entries}`, isTimed: true },
    },
  ];
}
