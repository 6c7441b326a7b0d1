import { useMemo } from "react";
import { graphql, type ResultOf } from "@/data/graphql.ts";
import { type Query, useLoad } from "@/data/query.ts";
import { allPages, request } from "@/data/request.ts";

const Holds = graphql(`
  query Holds($dagId: String!, $after: Cursor) {
    holds(filter: { dagId: { equalTo: $dagId } }, first: 1000, after: $after) {
      nodes {
        dagId
        runId
        taskId
        action
        outcome
        username
        reason
        placedAt
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

export type Hold = NonNullable<ResultOf<typeof Holds>["holds"]>["nodes"][number];
export type HoldAction = "hold" | "skip";
export type HoldFinder = (runId: string | null, taskId: string) => Hold | undefined;

export function useHolds(dagId: string): Query<Hold[]> {
  const load = (): Promise<Hold[]> =>
    allPages(async (after) => (await request(Holds, { dagId, after })).holds);
  return useLoad(["holds", dagId], load, { refreshMs: 2000 });
}

/** Finds the hold or skip that applies to a task in a run. One for that run overrules one for all. */
export function useHoldFinder(dagId: string): HoldFinder {
  const { data } = useHolds(dagId);
  return useMemo(() => {
    const byTask = Map.groupBy(data ?? [], ({ taskId }) => taskId);
    return (runId, taskId) => {
      const holds = byTask.get(taskId);
      const hold = holds?.find((one) => one.runId === runId) ?? holds?.find((one) => one.runId === null);
      return hold?.action === "pass" ? undefined : hold;
    };
  }, [data]);
}
