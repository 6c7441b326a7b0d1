import { Group } from "@mantine/core";
import { parseAsString, parseAsStringLiteral } from "nuqs";
import type { ReactNode } from "react";
import { useLoad, useQuery } from "@/data/query.ts";
import { EmptyState } from "@/ui/feedback.tsx";
import { DataTable } from "@/ui/table/data-table.tsx";
import { FilterPill, StateSelect } from "@/ui/table/filters.tsx";
import { SearchInput } from "@/ui/table/search-input.tsx";
import { useTyped } from "@/ui/table/search.ts";
import { useList } from "@/ui/table/use-list.ts";
import { hasRunEnded, nameOf } from "../actions/operations.ts";
import { useInstanceColumns } from "../task-instances/columns.tsx";
import { inState, Instances, sorts } from "../task-instances/query.ts";
import { useT as useTreeT } from "../task-tree/messages.ts";
import { byUrgency } from "../task-tree/states.ts";
import { loadStructure } from "../task-tree/structure.ts";
import { treeOf, unfold } from "../task-tree/tree.ts";
import { useT } from "./messages.ts";
import type { Run } from "./query.ts";

const filters = {
  search: parseAsString.withDefault(""),
  state: parseAsStringLiteral(byUrgency),
  group: parseAsString,
};

async function loadMembers({ dagId, dagVersion }: Run, groupId: string | null): Promise<string[]> {
  const tree = treeOf(await loadStructure({ dagId, dagVersion: dagVersion ?? 0 }));
  return unfold(tree, () => true).find(({ group }) => group?.groupId === groupId)?.taskIds ?? [];
}

export function TasksTab({ run }: { run: Run }): ReactNode {
  const t = useT();
  const treeT = useTreeT();
  const { dagId, runId, dagVersion } = run;
  const list = useList({ filters, sorts, defaultOrder: "START_DATE_ASC" });
  const { state, group } = list.filters;
  const search = useTyped(list.filters.search);
  const members = useLoad(["members", dagId, dagVersion, group], () => loadMembers(run, group), {
    enabled: group !== null,
    refreshMs: false,
  }).data;
  const filter = {
    dagId: { equalTo: dagId },
    runId: { equalTo: runId },
    taskId: { includesInsensitive: search || null, in: group === null ? null : members },
    ...inState(state),
  };
  const query = useQuery(Instances, {
    filter,
    ...list.page,
    withTotal: true,
    withReasons: !hasRunEnded(run),
  });
  const columns = useInstanceColumns("run");
  return (
    <>
      <Group gap="xs" mb="sm">
        <SearchInput
          label={treeT("searchTasks")}
          value={list.filters.search}
          onChange={(text) => list.setFilters({ search: text })}
        />
        <StateSelect
          states={byUrgency}
          value={state}
          onChange={(chosen) => list.setFilters({ state: chosen })}
        />
        {group !== null && (
          <FilterPill label={t("inGroup", { id: group })} onRemove={() => list.setFilters({ group: null })} />
        )}
      </Group>
      <DataTable
        label={t("tasks")}
        query={query}
        connection={(data) => data.taskInstances}
        list={list}
        columns={columns}
        rowKey={nameOf}
        empty={<EmptyState title={t("noTasks")} />}
      />
    </>
  );
}
