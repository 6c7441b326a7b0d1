import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import { TextLink } from "@/ui/link.tsx";
import { paths } from "@/ui/paths.ts";
import { StateBadge } from "@/ui/state.tsx";
import type { Column } from "@/ui/table/data-table.tsx";
import { Duration, Time } from "@/ui/time.tsx";
import { nameOf } from "../actions/operations.ts";
import { TaskActions } from "../actions/task-actions.tsx";
import { WhyLine } from "../waiting/why.tsx";
import { useT } from "./messages.ts";
import type { Instance, Sort } from "./query.ts";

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

/** For any task instances, those of one run, or the items of one mapped task. Unless `isNarrow`, only runs sort. */
export function useInstanceColumns(
  of: "history" | "run" | "items",
  isNarrow = true,
): Column<Instance, Sort>[] {
  const t = useT();
  const operator: Column<Instance, Sort> = {
    header: t("operator"),
    visibleFrom: "lg",
    cell: (row) => row.operator,
  };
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
      header: t(of === "items" ? "item" : "task"),
      sort: by(of === "items" ? "MAP_INDEX" : "TASK_ID"),
      cell: (instance) => (
        <>
          <TextLink href={paths.task(instance)} fw={550}>
            {nameOf(instance)}
          </TextLink>
          {of === "history" && <Aside hiddenFrom="sm">{`${instance.dagId} › ${instance.runId}`}</Aside>}
          <Aside>{instance.note ?? instance.error}</Aside>
          <WhyLine instance={instance} />
        </>
      ),
    },
    ...(of === "history" ? [run] : []),
    {
      header: t("state"),
      sort: of === "run" ? "STATE" : undefined,
      cell: ({ state }) => <StateBadge state={state} />,
    },
    ...(of === "run" ? [operator] : []),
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
