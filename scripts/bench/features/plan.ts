import type { Installation } from "../rig/installation.ts";
import { loadDagFile } from "./dag-file.ts";
import type { Feature, Input } from "./feature.ts";

/** A little under the most that a plan holds. */
const MOST_PLANNED = 990;

const dagIdOf = ({ dagId }: Input): string => `${dagId}_plan`;
const plannedOf = ({ entries }: Input): number => Math.min(entries, MOST_PLANNED);
const hour = (index: number): string =>
  new Date(Date.UTC(2090, 0, 1, index)).toISOString().replace(".000Z", "+00:00");

export async function planAhead(site: Installation, input: Input): Promise<void> {
  const dagId = dagIdOf(input);
  await loadDagFile(site, dagId, `definePlan("${dagId}")`);
  await site.untilCount(1, "plan_ahead($1, $2::text) is_planned where is_planned", [
    dagId,
    hour(plannedOf(input)),
  ]);
}

export function planFeatures(input: Input): Feature[] {
  const [dagId, planned] = [dagIdOf(input), plannedOf(input)];
  const runId = `scheduled__${hour(Math.floor(planned / 2))}`;
  const [inSql, inGraphql, inRest] = [
    `'${dagId}', '${runId}'`,
    `dagId: "${dagId}", runId: "${runId}"`,
    `/dags/${dagId}/upcomingRuns/${encodeURIComponent(runId)}`,
  ];
  const [skip, restore] = [`select skip_run(${inSql})`, `select restore_run(${inSql})`];
  const later = hour(planned + 24);
  const inState = (state: string): Feature["expect"] => ({
    rows: 1,
    of: `upcoming_runs where (dag_id, run_id) = (${inSql}) and state = '${state}'`,
  });
  return [
    {
      name: "list planned runs",
      sql: `select * from upcoming_runs where dag_id = '${dagId}'`,
      cli: ["dags", "upcoming", dagId, "--limit", String(planned), "-o", "json"],
      graphql: `{ upcomingRuns(first: ${planned}, filter: { dagId: { equalTo: "${dagId}" } }) { nodes { runId runAt state } } }`,
      rest: [`/upcomingRuns?dag_id=${dagId}&limit=${planned}`],
      expect: { rows: planned },
    },
    {
      name: "skip a planned run",
      sql: skip,
      cli: ["dags", "skip-run", dagId, runId],
      graphql: `mutation { skipRun(${inGraphql}) { state } }`,
      rest: [`${inRest}/skip`, {}],
      undo: restore,
      expect: inState("skipped"),
    },
    {
      name: "move a planned run",
      sql: `select move_run(${inSql}, '${later}')`,
      cli: ["dags", "move-run", dagId, runId, later],
      graphql: `mutation { moveRun(${inGraphql}, runAt: "${later}") { state } }`,
      rest: [`${inRest}/move`, { run_at: later }],
      undo: restore,
      expect: inState("moved"),
    },
    {
      name: "restore a planned run",
      prepare: skip,
      sql: restore,
      cli: ["dags", "restore-run", dagId, runId],
      graphql: `mutation { restoreRun(${inGraphql}) { state } }`,
      rest: [`${inRest}/restore`, undefined, "POST"],
      expect: inState("planned"),
    },
  ];
}
