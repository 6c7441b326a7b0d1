import { Group, Select } from "@mantine/core";
import { ListChecks } from "lucide-react";
import type { ReactNode } from "react";
import { useQuery } from "@/data/query.ts";
import { request } from "@/data/request.ts";
import { EmptyState } from "@/ui/feedback.tsx";
import type { InstanceIds } from "@/ui/paths.ts";
import { DataTable } from "@/ui/table/data-table.tsx";
import { FilterPill, runStates, StateSelect } from "@/ui/table/filters.tsx";
import { SearchInput } from "@/ui/table/search-input.tsx";
import { useInstanceBulkActions } from "../actions/bulk/actions.ts";
import { fullName } from "../actions/bulk/plans.ts";
import { useBulk } from "../actions/bulk/use-bulk.tsx";
import { nameOf } from "../actions/operations.ts";
import { HistoryFilters } from "../runs/history-filters.tsx";
import { byUrgency } from "../task-tree/states.ts";
import { useInstanceColumns } from "./columns.tsx";
import { useT } from "./messages.ts";
import { Instances, useInstanceList } from "./query.ts";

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
        columns={useInstanceColumns(itemsOf ? "items" : "history", isNarrow)}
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
