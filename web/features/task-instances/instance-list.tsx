import { Group, Select, Text } from "@mantine/core";
import { ListChecks } from "lucide-react";
import type { ReactNode } from "react";
import { useQuery } from "@/data/query.ts";
import { request } from "@/data/request.ts";
import { EmptyState } from "@/ui/feedback.tsx";
import { TextLink } from "@/ui/link.tsx";
import { type InstanceIds, paths } from "@/ui/paths.ts";
import { StateBadge } from "@/ui/state.tsx";
import { type Column, DataTable } from "@/ui/table/data-table.tsx";
import { SearchInput } from "@/ui/table/search-input.tsx";
import { Duration, Time } from "@/ui/time.tsx";
import { useInstanceBulkActions } from "../actions/bulk/actions.ts";
import { fullName } from "../actions/bulk/plans.ts";
import { useBulk } from "../actions/bulk/use-bulk.tsx";
import { nameOf } from "../actions/operations.ts";
import { TaskActions } from "../actions/task-actions.tsx";
import { FilterPill, runStates, StateSelect } from "../run/filters.tsx";
import { HistoryFilters } from "../runs/history-filters.tsx";
import { byUrgency } from "../task-tree/states.ts";
import { WhyLine } from "../waiting/why.tsx";
import { useT } from "./messages.ts";
import { type Instance, Instances, type Sort, useInstanceList } from "./query.ts";

function Aside({ children, hiddenFrom }: { children: ReactNode; hiddenFrom?: "sm" }): ReactNode {
  return (
    <Text
      size="xs"
      c="dimmed"
      lineClamp={1}
      maw={420}
      hiddenFrom={hiddenFrom}
      style={{ wordBreak: "break-all" }}
    >
      {children}
    </Text>
  );
}

function useColumns(isOfItems: boolean, isNarrow: boolean): Column<Instance, Sort>[] {
  const t = useT();
  const by = (sort: Sort): Sort | undefined => (isNarrow ? sort : undefined);
  const run: Column<Instance, Sort> = {
    header: t("run"),
    sort: "RUN_NUMBER",
    visibleFrom: "sm",
    cell: (instance) => (
      <TextLink href={paths.run(instance)} c="inherit">
        {instance.dagId}
        <Aside>{instance.runId}</Aside>
      </TextLink>
    ),
  };
  return [
    {
      header: t(isOfItems ? "item" : "task"),
      sort: by(isOfItems ? "MAP_INDEX" : "TASK_ID"),
      cell: (instance) => (
        <>
          <TextLink href={paths.task(instance)} fw={550}>
            {nameOf(instance)}
          </TextLink>
          {!isOfItems && <Aside hiddenFrom="sm">{`${instance.dagId} › ${instance.runId}`}</Aside>}
          <Aside>{instance.note ?? instance.error}</Aside>
          <WhyLine instance={instance} />
        </>
      ),
    },
    ...(isOfItems ? [] : [run]),
    { header: t("state"), cell: ({ state }) => <StateBadge state={state} /> },
    {
      header: t("started"),
      sort: by("START_DATE"),
      visibleFrom: "md",
      cell: (row) => <Time value={row.startDate} />,
    },
    {
      header: t("duration"),
      sort: by("DURATION"),
      visibleFrom: "sm",
      cell: (row) => (
        <Duration seconds={row.duration} since={row.state === "running" ? row.startDate : null} />
      ),
    },
    { header: t("tries"), sort: by("TRY_NUMBER"), visibleFrom: "lg", cell: (row) => row.tryNumber || "–" },
    { header: t("actions"), isControl: true, cell: (row) => <TaskActions instance={row} isCompact /> },
  ];
}

/** Task instances with their filters and bulk actions: all of them, or the items of one mapped task. */
export function InstanceList({ label, itemsOf }: { label: string; itemsOf?: InstanceIds }): ReactNode {
  const t = useT();
  const { list, filter, orderBy, isNarrow } = useInstanceList(itemsOf);
  const { filters, setFilters } = list;
  const query = useQuery(Instances, { filter, ...list.page, orderBy, withReasons: true });
  const bulk = useBulk({
    actions: useInstanceBulkActions(),
    matching: async (after) =>
      (await request(Instances, { filter, first: 1000, after, orderBy: ["RUN_NUMBER_DESC"] })).taskInstances,
    onDone: () => list.setSelected([]),
  });
  const state = (
    <StateSelect
      states={byUrgency}
      value={filters.state}
      onChange={(chosen) => setFilters({ state: chosen })}
    />
  );
  return (
    <>
      <Group gap="xs" mb="sm">
        {itemsOf ? (
          state
        ) : (
          <>
            <SearchInput
              label={t("search")}
              value={filters.search}
              onChange={(search) => setFilters({ search })}
            />
            {state}
            <Select
              flex="1 1 140px"
              maw={{ sm: 180 }}
              clearable
              aria-label={t("runState")}
              placeholder={t("inAnyRun")}
              data={runStates.map((value) => ({ value, label: t("inRuns", { state: value }) }))}
              value={filters.run_state}
              onChange={(chosen) => setFilters({ run_state: chosen })}
            />
            <HistoryFilters {...list} />
          </>
        )}
        {filters.pool && (
          <FilterPill
            label={t("inPool", { pool: filters.pool })}
            onRemove={() => setFilters({ pool: null })}
          />
        )}
      </Group>
      <DataTable
        label={label}
        query={query}
        connection={(data) => data.taskInstances}
        list={list}
        columns={useColumns(Boolean(itemsOf), isNarrow)}
        rowKey={itemsOf ? nameOf : fullName}
        empty={
          <EmptyState icon={ListChecks} title={t("empty")}>
            {t("emptyHint")}
          </EmptyState>
        }
        bulkActions={bulk.buttons}
      />
      {bulk.dialog}
    </>
  );
}
