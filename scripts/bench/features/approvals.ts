import type { Installation } from "../rig/installation.ts";
import { loadDagFile } from "./dag-file.ts";
import { type Feature, type Input, PAGE } from "./feature.ts";

/** A decision can't be undone, so each call uses up one of these. */
const SPARE_REQUESTS = 40;

const dagIdOf = ({ dagId }: Input): string => `${dagId}_approvals`;

/** Needs a worker. */
export async function openRequests(site: Installation, input: Input): Promise<void> {
  const [dagId, requests] = [dagIdOf(input), input.tasks + SPARE_REQUESTS];
  await loadDagFile(site, dagId, `defineApprovals("${dagId}", ${requests})`);
  await site.client.query("select trigger_dag($1, run_id => 'live')", [dagId]);
  await site.untilCount(requests, "approvals where dag_id = $1", [dagId]);
}

export function approvalFeatures(input: Input): (Feature | (() => Feature))[] {
  const dagId = dagIdOf(input);
  let used = 0;
  const decision = (verb: string, state: string) => (): Feature => {
    const index = used++;
    return {
      name: `${verb} a request`,
      sql: `select ${verb}('${dagId}', 'live', 'sign_off', map_index => ${index})`,
      cli: ["approvals", verb, dagId, "sign_off", "live", "--map-index", String(index)],
      graphql: `mutation { ${verb}(dagId: "${dagId}", runId: "live", taskId: "sign_off", mapIndex: ${index}) }`,
      rest: [`/dags/${dagId}/dagRuns/live/taskInstances/sign_off/${verb}`, { map_index: index }],
      expect: {
        rows: 1,
        of: `approvals where dag_id = '${dagId}' and map_index = ${index} and state = '${state}'`,
      },
    };
  };
  return [
    {
      name: "list my approvals",
      sql: `select * from approvals where dag_id = '${dagId}' and may_decide`,
      cli: ["approvals", "list", dagId, "--mine", "-o", "json"],
      graphql: `{ approvals(first: ${PAGE}, filter: { dagId: { equalTo: "${dagId}" }, mayDecide: { equalTo: true } }) { nodes { mapIndex subject problem } } }`,
      rest: [`/approvals?dag_id=${dagId}&may_decide=true&limit=${PAGE}`],
      expect: { rows: Math.min(input.tasks, PAGE) },
    },
    decision("approve", "approved"),
    decision("reject", "rejected"),
  ];
}
