import { graphql, type ResultOf } from "@/data/graphql.ts";
import { useQuery } from "@/data/query.ts";
import type { InstanceIds } from "@/ui/paths.ts";

export const Why = graphql(`
  fragment Why on InstanceReason {
    mapIndex
    reason
    message
    details
    until
  }
`);

const WhyWaiting = graphql(
  `
    query WhyWaiting($dagId: String!, $runId: String!, $taskId: String!, $mapIndex: Int) {
      whyWaiting(dagId: $dagId, runId: $runId, taskId: $taskId, mapIndex: $mapIndex) {
        ...Why
      }
    }
  `,
  [Why],
);

export interface Holder {
  dag_id: string;
  run_id: string;
  task_id: string;
  map_index: number;
}

/** What db/engine/reasons puts in `details`. Each reason has a few of these. */
export interface Details {
  backfill_id?: number;
  count?: number;
  dag_id?: string;
  executor?: string;
  group_id?: string;
  holders?: Holder[];
  is_every_run?: boolean;
  kept_for?: Holder;
  key?: string | null;
  limit?: number;
  logical_date?: string;
  needs?: number;
  outcome?: string | null;
  per_seconds?: number;
  pool?: string;
  queue?: string;
  reason?: string | null;
  role?: string;
  run_id?: string;
  run_ids?: string[];
  starts?: number;
  state?: string;
  task_ids?: string[];
  tasks?: { task_id: string; state: string | null }[];
  trigger_rule?: string;
  try_number?: number;
  username?: string | null;
}

export interface Reason {
  mapIndex: number;
  reason: string;
  message: string;
  details: Details;
  until: string | null;
}

export function isWaiting(state: string | null): boolean {
  return ["none", "queued", "deferred", "up_for_retry", "restarting"].includes(state ?? "none");
}

export type Answer = ResultOf<typeof Why>[] | null | undefined;

/** None for a task that isn't waiting. */
export function reasonsIn(answer: Answer): Reason[] {
  return ((answer ?? []) as Reason[]).filter(({ reason }) => reason !== "running" && reason !== "ended");
}

/** With a map index of -1, a mapped task answers for its first item in each waiting state. */
export function useReasons({ dagId, runId, taskId, mapIndex }: InstanceIds): Reason[] {
  const variables = { dagId, runId, taskId, mapIndex: mapIndex < 0 ? null : mapIndex };
  const { data, isOutdated } = useQuery(WhyWaiting, variables);
  return isOutdated ? [] : reasonsIn(data?.whyWaiting);
}
