import { Group, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { parseAsString, parseAsStringLiteral } from "nuqs";
import type { ReactNode } from "react";
import { graphql, type ResultOf } from "@/data/graphql.ts";
import { useLoad, useQuery } from "@/data/query.ts";
import { EmptyState } from "@/ui/feedback.tsx";
import { TextLink } from "@/ui/link.tsx";
import { paths } from "@/ui/paths.ts";
import { StateBadge } from "@/ui/state.tsx";
import { type Column, DataTable } from "@/ui/table/data-table.tsx";
import { SearchInput } from "@/ui/table/search-input.tsx";
import { useList } from "@/ui/table/use-list.ts";
import { Duration, Time } from "@/ui/time.tsx";
import { hasRunEnded, nameOf } from "../actions/operations.ts";
import { TaskActions } from "../actions/task-actions.tsx";
import { Paging } from "../admin/list.ts";
import { useT as useTreeT } from "../task-tree/messages.ts";
import { byUrgency } from "../task-tree/states.ts";
import { loadStructure } from "../task-tree/structure.ts";
import { treeOf, unfold } from "../task-tree/tree.ts";
import { Why } from "../waiting/query.ts";
import { WhyLine } from "../waiting/why.tsx";
import { FilterPill, StateSelect } from "./filters.tsx";
import { useT } from "./messages.ts";
import type { Run } from "./query.ts";

const Instances = graphql(
  `
    query RunInstances(
      $filter: TaskInstanceFilter
      $orderBy: [TaskInstanceOrderBy!]
      $first: Int
      $last: Int
      $after: Cursor
      $before: Cursor
      $isLive: Boolean!
    ) {
      taskInstances(
        filter: $filter
        orderBy: $orderBy
        first: $first
        last: $last
        after: $after
        before: $before
      ) {
        totalCount
        pageInfo {
          ...Paging
        }
        nodes {
          dagId
          runId
          taskId
          mapIndex
          state
          tryNumber
          operator
          startDate
          duration
          note
          whyWaiting @include(if: $isLive) {
            ...Why
          }
        }
      }
    }
  `,
  [Paging, Why],
);

type Instance = NonNullable<ResultOf<typeof Instances>["taskInstances"]>["nodes"][number];

const sorts = ["TASK_ID", "STATE", "START_DATE", "DURATION", "TRY_NUMBER"] as const;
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
  const [search] = useDebouncedValue(list.filters.search.trim(), 150);
  const members = useLoad(["members", dagId, dagVersion, group], () => loadMembers(run, group), {
    enabled: group !== null,
    refreshMs: false,
  }).data;
  const filter = {
    dagId: { equalTo: dagId },
    runId: { equalTo: runId },
    taskId: { includesInsensitive: search || null, in: group === null ? null : members },
    ...(state && { state: state === "none" ? { isNull: true } : { equalTo: state } }),
  };
  const query = useQuery(Instances, { filter, ...list.page, isLive: !hasRunEnded(run) });
  const hasNewerCode = run.dag?.dagVersion !== dagVersion;
  const columns: Column<Instance, (typeof sorts)[number]>[] = [
    {
      header: t("task"),
      sort: "TASK_ID",
      cell: (instance) => (
        <>
          <TextLink href={paths.task(instance)} fw={550}>
            {nameOf(instance)}
          </TextLink>
          <Text size="xs" c="dimmed" lineClamp={1}>
            {instance.note}
          </Text>
          <WhyLine instance={instance} />
        </>
      ),
    },
    { header: t("state"), sort: "STATE", cell: (instance) => <StateBadge state={instance.state} /> },
    { header: t("operator"), visibleFrom: "lg", cell: ({ operator }) => operator },
    {
      header: t("started"),
      sort: "START_DATE",
      visibleFrom: "md",
      cell: ({ startDate }) => <Time value={startDate} />,
    },
    {
      header: t("duration"),
      sort: "DURATION",
      visibleFrom: "xs",
      cell: (instance) => (
        <Duration
          seconds={instance.duration}
          since={instance.state === "running" ? instance.startDate : null}
        />
      ),
    },
    { header: t("tries"), sort: "TRY_NUMBER", visibleFrom: "sm", cell: ({ tryNumber }) => tryNumber || "–" },
    {
      header: t("actions"),
      isControl: true,
      cell: (instance) => <TaskActions instance={instance} hasNewerCode={hasNewerCode} isCompact />,
    },
  ];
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
