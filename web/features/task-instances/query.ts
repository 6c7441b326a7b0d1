import { parseAsString, parseAsStringLiteral } from "nuqs";
import { graphql, type ResultOf } from "@/data/graphql.ts";
import { pageOf } from "@/data/paging.ts";
import type { InstanceIds } from "@/ui/paths.ts";
import { runStates } from "@/ui/table/filters.tsx";
import { useTyped } from "@/ui/table/search.ts";
import { type List, useList } from "@/ui/table/use-list.ts";
import { historyFilters, useHistoryCondition } from "../runs/history-filters.tsx";
import { byUrgency } from "../task-tree/states.ts";
import { Why } from "../waiting/query.ts";

export const Instances = graphql(
  pageOf(
    "taskInstances",
    "TaskInstance",
    `totalCount @include(if: $withTotal) nodes { dagId runId runNumber taskId mapIndex state tryNumber
      operator startDate duration error note whyWaiting @include(if: $withReasons) { ...Why } }`,
    "$withTotal: Boolean = false, $withReasons: Boolean = false",
  ),
  [Why],
);

export type Instance = NonNullable<ResultOf<typeof Instances>["taskInstances"]>["nodes"][number];
type Filter = ReturnType<typeof graphql.scalar<"TaskInstanceFilter">>;

export const sorts = [
  "RUN_NUMBER",
  "MAP_INDEX",
  "TASK_ID",
  "STATE",
  "START_DATE",
  "DURATION",
  "TRY_NUMBER",
] as const;
const filters = {
  ...historyFilters,
  search: parseAsString.withDefault(""),
  state: parseAsStringLiteral(byUrgency),
  run_state: parseAsStringLiteral(runStates),
  pool: parseAsString,
};
export type Sort = (typeof sorts)[number];

const unfinished = ["none", "queued", "running", "deferred", "up_for_retry", "restarting"];

export function inState(state: string | null): Filter {
  return state ? { state: state === "none" ? { isNull: true } : { equalTo: state } } : {};
}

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
  const search = useTyped(list.filters.search);
  // Only a run that is still going has unfinished tasks, and saying so lets an index find them.
  const isUnfinished = unfinished.includes(state ?? "");
  const filter: Filter = {
    ...useHistoryCondition(list.filters),
    ...(search && { taskId: { includesInsensitive: search } }),
    ...inState(state),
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
