import { parseAsArrayOf, parseAsBoolean, parseAsString, parseAsStringLiteral } from "nuqs";
import { graphql, type ResultOf } from "@/data/graphql.ts";
import { pageOf } from "@/data/paging.ts";
import { type Query, useQuery } from "@/data/query.ts";
import { useTyped } from "@/ui/table/search.ts";
import { type List, useList } from "@/ui/table/use-list.ts";
import { useFavourites } from "../dag-controls/favourites.tsx";

const Dags = graphql(
  pageOf(
    "dags",
    "Dag",
    `totalCount nodes { dagId description isPaused isRemoved hasImportError tags owner schedule
      timezone nextRunAt runs(first: 14) { nodes { runId state queuedAt startDate duration } } }`,
  ),
);

type Result = ResultOf<typeof Dags>;
type DagFilter = ReturnType<typeof graphql.scalar<"DagFilter">>;
export type Dag = NonNullable<Result["dags"]>["nodes"][number];

export const states = [
  "active",
  "paused",
  "failed",
  "success",
  "running",
  "queued",
  "broken",
  "removed",
] as const;
const sorts = ["DAG_ID", "OWNER", "NEXT_RUN_AT"] as const;
const filters = {
  search: parseAsString.withDefault(""),
  tags: parseAsArrayOf(parseAsString).withDefault([]),
  owner: parseAsString,
  state: parseAsStringLiteral(states),
  favourites: parseAsBoolean.withDefault(false),
};

export type DagSort = (typeof sorts)[number];
export type DagList = List<typeof filters, DagSort>;

export function useDagList(): { list: DagList; query: Query<Result> } {
  const list = useList({ filters, sorts, defaultOrder: "DAG_ID_ASC" });
  const { tags, owner, state, favourites } = list.filters;
  const search = useTyped(list.filters.search);
  const [favouriteIds] = useFavourites();
  const byState: Record<(typeof states)[number], DagFilter> = {
    active: { isPaused: { equalTo: false }, isRemoved: { equalTo: false } },
    paused: { isPaused: { equalTo: true } },
    failed: { lastRunState: { equalTo: "failed" } },
    success: { lastRunState: { equalTo: "success" } },
    running: { runs: { some: { state: { equalTo: "running" } } } },
    queued: { runs: { some: { state: { equalTo: "queued" } } } },
    broken: { hasImportError: { equalTo: true } },
    removed: { isRemoved: { equalTo: true } },
  };
  const filter: DagFilter = {
    ...(search && {
      or: [{ dagId: { includesInsensitive: search } }, { description: { includesInsensitive: search } }],
    }),
    ...(tags.length > 0 && { tags: { contains: tags } }),
    ...(owner && { owner: { equalTo: owner } }),
    ...(favourites && { dagId: { in: favouriteIds } }),
    ...(state && byState[state]),
  };
  return { list, query: useQuery(Dags, { filter, ...list.page }) };
}
