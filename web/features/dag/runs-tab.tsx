import { Group, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { parseAsInteger, parseAsString, parseAsStringLiteral } from "nuqs";
import type { ReactNode } from "react";
import { graphql, type ResultOf } from "@/data/graphql.ts";
import { useQuery } from "@/data/query.ts";
import { request } from "@/data/request.ts";
import { useCan } from "@/data/session.ts";
import { EmptyState } from "@/ui/feedback.tsx";
import { TextLink } from "@/ui/link.tsx";
import { paths } from "@/ui/paths.ts";
import { StateBadge } from "@/ui/state.tsx";
import { type Column, DataTable } from "@/ui/table/data-table.tsx";
import { SearchInput } from "@/ui/table/search-input.tsx";
import { useList } from "@/ui/table/use-list.ts";
import { Duration, Time } from "@/ui/time.tsx";
import { useRunBulkActions } from "../actions/bulk/actions.ts";
import { useBulk } from "../actions/bulk/use-bulk.tsx";
import { RunActions } from "../actions/run-actions.tsx";
import { FilterPill, runStates, StateSelect } from "../run/filters.tsx";
import { useT as useRunT } from "../run/messages.ts";
import { useT } from "./messages.ts";

const Runs = graphql(`
  query DagRuns(
    $filter: DagRunFilter
    $orderBy: [DagRunOrderBy!]
    $first: Int
    $last: Int
    $after: Cursor
    $before: Cursor
  ) {
    dagRuns(filter: $filter, orderBy: $orderBy, first: $first, last: $last, after: $after, before: $before) {
      pageInfo {
        hasNextPage
        hasPreviousPage
        startCursor
        endCursor
      }
      nodes {
        dagId
        runId
        runNumber
        runType
        state
        logicalDate
        startDate
        duration
        dagVersion
        note
      }
    }
  }
`);

type Run = NonNullable<ResultOf<typeof Runs>["dagRuns"]>["nodes"][number];

const sorts = ["LOGICAL_DATE", "START_DATE", "DURATION"] as const;
const filters = {
  search: parseAsString.withDefault(""),
  state: parseAsStringLiteral(runStates),
  backfill: parseAsInteger,
};

export function RunsTab({ dagId }: { dagId: string }): ReactNode {
  const t = useT();
  const can = useCan();
  const runT = useRunT();
  const list = useList({ filters, sorts, defaultOrder: "LOGICAL_DATE_DESC" });
  const { state, backfill } = list.filters;
  const [search] = useDebouncedValue(list.filters.search.trim(), 150);
  const filter = {
    dagId: { equalTo: dagId },
    runId: { includesInsensitive: search || null },
    state: { equalTo: state },
    backfillId: { equalTo: backfill },
  };
  const query = useQuery(Runs, { filter, ...list.page });
  const bulk = useBulk({
    actions: useRunBulkActions(),
    matching: async (after) => (await request(Runs, { filter, first: 1000, after })).dagRuns,
    onDone: () => list.setSelected([]),
  });
  const columns: Column<Run, (typeof sorts)[number]>[] = [
    {
      header: t("run"),
      cell: (run) => (
        <>
          <TextLink href={paths.run(run)} fw={550}>
            {run.runId}
          </TextLink>
          <Text size="xs" c="dimmed" lineClamp={1}>
            {run.note}
          </Text>
        </>
      ),
    },
    { header: runT("state"), cell: (run) => <StateBadge state={run.state} /> },
    { header: runT("type"), visibleFrom: "lg", cell: (run) => runT("typeName", { type: run.runType }) },
    {
      header: runT("logicalDate"),
      sort: "LOGICAL_DATE",
      visibleFrom: "sm",
      cell: (run) => <Time value={run.logicalDate} />,
    },
    {
      header: runT("started"),
      sort: "START_DATE",
      visibleFrom: "lg",
      cell: (run) => <Time value={run.startDate} />,
    },
    {
      header: runT("duration"),
      sort: "DURATION",
      visibleFrom: "md",
      cell: (run) => (
        <Duration seconds={run.duration} since={run.state === "running" ? run.startDate : null} />
      ),
    },
    { header: t("version"), visibleFrom: "lg", cell: (run) => run.dagVersion },
    { header: runT("actions"), isControl: true, cell: (run) => <RunActions run={run} isCompact /> },
  ];
  return (
    <>
      <Group gap="xs" mb="sm">
        <SearchInput
          label={runT("searchRuns")}
          value={list.filters.search}
          onChange={(text) => list.setFilters({ search: text })}
        />
        <StateSelect
          states={runStates}
          value={state}
          onChange={(chosen) => list.setFilters({ state: chosen })}
        />
        {backfill !== null && (
          <FilterPill
            label={runT("inBackfill", { id: String(backfill) })}
            onRemove={() => list.setFilters({ backfill: null })}
          />
        )}
      </Group>
      <DataTable
        label={t("runs")}
        query={query}
        connection={(data) => data.dagRuns}
        list={list}
        columns={columns}
        rowKey={(run) => run.runId}
        empty={<EmptyState title={t("noRuns")} />}
        bulkActions={can("operate_dags", dagId) ? bulk.buttons : undefined}
      />
      {bulk.dialog}
    </>
  );
}
