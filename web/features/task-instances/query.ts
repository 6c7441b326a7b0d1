import { useDebouncedValue } from "@mantine/hooks";
import { parseAsString, parseAsStringLiteral } from "nuqs";
import { graphql, type ResultOf } from "@/data/graphql.ts";
import type { InstanceIds } from "@/ui/paths.ts";
import { type List, useList } from "@/ui/table/use-list.ts";
import { Paging } from "../admin/list.ts";
import { runStates } from "../run/filters.tsx";
import { historyFilters, useHistoryCondition } from "../runs/history-filters.tsx";
import { byUrgency } from "../task-tree/states.ts";
import { Why } from "../waiting/query.ts";

export const Instances = graphql(
  `
    query AllInstances(
      $filter: TaskInstanceFilter
      $orderBy: [TaskInstanceOrderBy!]
      $first: Int
      $last: Int
      $after: Cursor
      $before: Cursor
      $withReasons: Boolean = false
    ) {
      taskInstances(
        filter: $filter
        orderBy: $orderBy
        first: $first
        last: $last
        after: $after
        before: $before
      ) {
        pageInfo {
          ...Paging
        }
        nodes {
          dagId
          runId
          runNumber
          taskId
          mapIndex
          state
          tryNumber
          startDate
          duration
          error
          note
          whyWaiting @include(if: $withReasons) {
            ...Why
          }
        }
      }
    }
  `,
  [Paging, Why],
);

export type Instance = NonNullable<ResultOf<typeof Instances>["taskInstances"]>["nodes"][number];
type Filter = ReturnType<typeof graphql.scalar<"TaskInstanceFilter">>;

const sorts = ["RUN_NUMBER", "MAP_INDEX", "TASK_ID", "START_DATE", "DURATION", "TRY_NUMBER"] as const;
const filters = {
  ...historyFilters,
  search: parseAsString.withDefault(""),
  state: parseAsStringLiteral(byUrgency),
  run_state: parseAsStringLiteral(runStates),
  pool: parseAsString,
};
export type Sort = (typeof sorts)[number];

const unfinished = ["none", "queued", "running", "deferred", "up_for_retry", "restarting"];

interface InstanceList {
  list: List<typeof filters, Sort>;
  filter: Filter;
  orderBy: List<typeof filters, Sort>["page"]["orderBy"];
  /** An index narrows it to some runs. Otherwise only the order of runs can be had without reading all history. */
  isNarrow: boolean;
}

export function useInstanceList(itemsOf: InstanceIds | undefined): InstanceList {
  const defaultOrder = itemsOf ? "MAP_INDEX_ASC" : "RUN_NUMBER_DESC";
  const list = useList({ filters, sorts, defaultOrder });
  const { state, run_state: runState, pool, dag_id: dagId, from } = list.filters;
  const [search] = useDebouncedValue(list.filters.search.trim(), 150);
  // Only a run that is still going has unfinished tasks, and saying so lets an index find them.
  const isUnfinished = unfinished.includes(state ?? "");
  const filter: Filter = {
    ...useHistoryCondition(list.filters),
    ...(search && { taskId: { includesInsensitive: search } }),
    ...(state && { state: state === "none" ? { isNull: true } : { equalTo: state } }),
    ...(isUnfinished && { runState: { in: ["queued", "running"] } }),
    ...(runState && { runState: { equalTo: runState } }),
    ...(pool && { pool: { equalTo: pool } }),
    ...(itemsOf && {
      dagId: { equalTo: itemsOf.dagId },
      runId: { equalTo: itemsOf.runId },
      taskId: { equalTo: itemsOf.taskId },
    }),
  };
  const isNarrow = Boolean(itemsOf || dagId || from || isUnfinished || (runState && runState !== "success"));
  const order = isNarrow || list.order === "RUN_NUMBER_ASC" ? list.order : defaultOrder;
  return { list: { ...list, order }, filter, orderBy: [order], isNarrow };
}
