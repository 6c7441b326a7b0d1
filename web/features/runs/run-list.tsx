import { Group, Select, Text } from "@mantine/core";
import { History } from "lucide-react";
import { parseAsInteger, parseAsString, parseAsStringLiteral } from "nuqs";
import type { ReactNode } from "react";
import { graphql, type ResultOf } from "@/data/graphql.ts";
import { pageOf } from "@/data/paging.ts";
import { useQuery } from "@/data/query.ts";
import { request } from "@/data/request.ts";
import { useCan } from "@/data/session.ts";
import { EmptyState } from "@/ui/feedback.tsx";
import { TextLink } from "@/ui/link.tsx";
import { paths } from "@/ui/paths.ts";
import { StateBadge } from "@/ui/state.tsx";
import { type Column, DataTable } from "@/ui/table/data-table.tsx";
import { FilterPill, runStates, StateSelect } from "@/ui/table/filters.tsx";
import { SearchInput } from "@/ui/table/search-input.tsx";
import { useTyped } from "@/ui/table/search.ts";
import { useList } from "@/ui/table/use-list.ts";
import { Duration, Time } from "@/ui/time.tsx";
import { useRunBulkActions } from "../actions/bulk/actions.ts";
import { fullName } from "../actions/bulk/plans.ts";
import { useBulk } from "../actions/bulk/use-bulk.tsx";
import { RunActions } from "../actions/run-actions.tsx";
import { ExpectedEnd } from "../lateness/lateness.tsx";
import { useT as useRunT } from "../run/messages.ts";
import { HistoryFilters, historyFilters, useHistoryCondition } from "./history-filters.tsx";
import { useT } from "./messages.ts";

// No total, since counting a long history is dear.
const Runs = graphql(
  pageOf(
    "dagRuns",
    "DagRun",
    `nodes { dagId runId runNumber runType state logicalDate startDate duration expectedEnd dagVersion
      note }`,
  ),
);

type Run = NonNullable<ResultOf<typeof Runs>["dagRuns"]>["nodes"][number];

const types = ["manual", "scheduled", "backfill", "asset_triggered"] as const;
const sorts = ["RUN_NUMBER", "DAG_ID", "LOGICAL_DATE", "START_DATE", "DURATION"] as const;
const filters = {
  ...historyFilters,
  search: parseAsString.withDefault(""),
  state: parseAsStringLiteral(runStates),
  run_type: parseAsStringLiteral(types),
  backfill: parseAsInteger,
};

type RunColumn = Column<Run, (typeof sorts)[number]>;

function useColumns(isOfOneDag: boolean): RunColumn[] {
  const t = useT();
  const runT = useRunT();
  const dag: RunColumn = {
    header: t("dag"),
    sort: "DAG_ID",
    visibleFrom: "sm",
    cell: ({ dagId }) => (
      <TextLink href={paths.dag(dagId)} c="inherit" fw={550} display="block" maw={220} truncate>
        {dagId}
      </TextLink>
    ),
  };
  const version: RunColumn = { header: t("version"), visibleFrom: "lg", cell: (run) => run.dagVersion };
  return [
    ...(isOfOneDag ? [] : [dag]),
    {
      header: t("run"),
      sort: "RUN_NUMBER",
      cell: (run) => (
        <>
          {!isOfOneDag && (
            <Text fw={550} hiddenFrom="sm" style={{ overflowWrap: "anywhere" }}>
              {run.dagId}
            </Text>
          )}
          <TextLink href={paths.run(run)} lineClamp={2} style={{ wordBreak: "break-all" }}>
            {run.runId}
          </TextLink>
          <Text size="xs" c="dimmed" lineClamp={1} maw={360} style={{ overflowWrap: "anywhere" }}>
            {run.note}
          </Text>
        </>
      ),
    },
    { header: t("state"), cell: ({ state }) => <StateBadge state={state} /> },
    {
      header: t("type"),
      visibleFrom: "lg",
      cell: ({ runType }) => <Text truncate>{runT("typeName", { type: runType })}</Text>,
    },
    {
      header: t("logicalDate"),
      sort: "LOGICAL_DATE",
      visibleFrom: "md",
      cell: (run) => <Time value={run.logicalDate} />,
    },
    {
      header: t("started"),
      sort: "START_DATE",
      visibleFrom: "lg",
      cell: (run) => <Time value={run.startDate} />,
    },
    {
      header: t("duration"),
      sort: "DURATION",
      visibleFrom: "sm",
      cell: (run) => (
        <>
          <Duration seconds={run.duration} since={run.state === "running" ? run.startDate : null} />
          <ExpectedEnd value={run.expectedEnd} />
        </>
      ),
    },
    ...(isOfOneDag ? [version] : []),
    { header: t("actions"), isControl: true, cell: (run) => <RunActions run={run} isCompact /> },
  ];
}

/** The runs of one DAG, or of all. */
export function RunList({ dagId }: { dagId?: string }): ReactNode {
  const can = useCan();
  const t = useT();
  const runT = useRunT();
  const list = useList({ filters, sorts, defaultOrder: dagId ? "LOGICAL_DATE_DESC" : "RUN_NUMBER_DESC" });
  const { state, run_type: runType, backfill } = list.filters;
  const search = useTyped(list.filters.search);
  const filter = {
    ...useHistoryCondition({ ...list.filters, dag_id: dagId ?? list.filters.dag_id }),
    ...(backfill !== null && { backfillId: { equalTo: backfill } }),
    ...(search && { runId: { includesInsensitive: search } }),
    ...(state && { state: { equalTo: state } }),
    ...(runType && { runType: { equalTo: runType } }),
  };
  const query = useQuery(Runs, { filter, ...list.page });
  const bulk = useBulk({
    actions: useRunBulkActions(),
    matching: async (after) =>
      (await request(Runs, { filter, first: 1000, after, orderBy: ["RUN_NUMBER_DESC"] })).dagRuns,
    onDone: () => list.setSelected([]),
  });
  return (
    <>
      <Group gap="xs" mb="sm">
        <SearchInput
          label={t("search")}
          value={list.filters.search}
          onChange={(text) => list.setFilters({ search: text })}
        />
        <StateSelect
          states={runStates}
          value={state}
          onChange={(chosen) => list.setFilters({ state: chosen })}
        />
        <Select
          flex="1 1 140px"
          maw={{ sm: 160 }}
          clearable
          aria-label={t("type")}
          placeholder={t("anyType")}
          data={types.map((type) => ({ value: type, label: runT("typeName", { type }) }))}
          value={runType}
          onChange={(chosen) => list.setFilters({ run_type: chosen })}
        />
        <HistoryFilters {...list} isOfOneDag={dagId !== undefined} />
        {backfill !== null && (
          <FilterPill
            label={runT("inBackfill", { id: String(backfill) })}
            onRemove={() => list.setFilters({ backfill: null })}
          />
        )}
      </Group>
      <DataTable
        label={t("title")}
        query={query}
        connection={(data) => data.dagRuns}
        list={list}
        columns={useColumns(dagId !== undefined)}
        rowKey={fullName}
        empty={
          <EmptyState icon={History} title={t("empty")}>
            {t("emptyHint")}
          </EmptyState>
        }
        bulkActions={dagId === undefined || can("operate_dags", dagId) ? bulk.buttons : undefined}
      />
      {bulk.dialog}
    </>
  );
}
