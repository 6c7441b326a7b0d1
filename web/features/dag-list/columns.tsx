import { ActionIcon, Badge, Group, Text } from "@mantine/core";
import { Play, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { useCan } from "@/data/session.ts";
import { Link, TextLink } from "@/ui/link.tsx";
import { paths } from "@/ui/paths.ts";
import { StateMark } from "@/ui/state.tsx";
import type { Column } from "@/ui/table/data-table.tsx";
import { RelativeTime } from "@/ui/time.tsx";
import { FavouriteButton } from "../dag-controls/favourites.tsx";
import { PauseSwitch } from "../dag-controls/pause-switch.tsx";
import { useScheduleInWords } from "../dag-controls/schedule.ts";
import { useT } from "./messages.ts";
import type { Dag, DagSort } from "./query.ts";
import { RunBars } from "./run-bars.tsx";

export function useColumns(onDelete: (dag: Dag) => void): Column<Dag, DagSort>[] {
  const t = useT();
  const can = useCan();
  const inWords = useScheduleInWords();
  return [
    {
      header: t("active"),
      isControl: true,
      cell: ({ dagId, isPaused }) => <PauseSwitch dagId={dagId} isPaused={isPaused} />,
    },
    { header: t("dag"), sort: "DAG_ID", cell: (dag) => <Name dag={dag} /> },
    {
      header: t("owner"),
      sort: "OWNER",
      visibleFrom: "lg",
      cell: (dag) => (
        <Text maw={140} truncate>
          {dag.owner ?? "–"}
        </Text>
      ),
    },
    {
      header: t("schedule"),
      visibleFrom: "md",
      cell: ({ schedule, timezone }) => (
        <Text maw={220} lineClamp={2} title={schedule ?? undefined}>
          {inWords(schedule)}
          {schedule && !/^(assets:|every )/.test(schedule) && (
            <Text span size="xs" c="dimmed">
              {" "}
              {timezone}
            </Text>
          )}
        </Text>
      ),
    },
    { header: t("recentRuns"), visibleFrom: "md", cell: (dag) => <RunBars dag={dag} /> },
    { header: t("lastRun"), visibleFrom: "sm", cell: (dag) => <LastRun dag={dag} /> },
    {
      header: t("nextRun"),
      sort: "NEXT_RUN_AT",
      visibleFrom: "lg",
      cell: (dag) =>
        dag.isPaused ? <Text c="dimmed">{t("paused")}</Text> : <RelativeTime value={dag.nextRunAt} />,
    },
    {
      header: t("actions"),
      isControl: true,
      cell: (dag) => (
        <Group gap={0} wrap="nowrap">
          <FavouriteButton dagId={dag.dagId} />
          {can("trigger_dags", dag.dagId) && !dag.isRemoved && (
            <ActionIcon
              component={Link}
              href={paths.trigger(dag.dagId)}
              c="var(--mantine-color-anchor)"
              aria-label={t("trigger", { dagId: dag.dagId })}
              title={t("trigger", { dagId: dag.dagId })}
            >
              <Play size={15} />
            </ActionIcon>
          )}
          {can("delete_dags", dag.dagId) && (
            <ActionIcon
              visibleFrom="xs"
              c="dimmed"
              aria-label={t("delete", { dagId: dag.dagId })}
              title={t("delete", { dagId: dag.dagId })}
              onClick={() => onDelete(dag)}
            >
              <Trash2 size={15} />
            </ActionIcon>
          )}
        </Group>
      ),
    },
  ];
}

function Name({ dag }: { dag: Dag }): ReactNode {
  const t = useT();
  return (
    <>
      <Group gap="2px 6px">
        <TextLink href={paths.dag(dag.dagId)} fw={550}>
          {dag.dagId}
        </TextLink>
        {dag.hasImportError && (
          <Badge size="sm" c="red">
            {t("broken")}
          </Badge>
        )}
        {dag.isRemoved && (
          <Badge size="sm" c="var(--warning)">
            {t("removed")}
          </Badge>
        )}
        {dag.tags.map((tag) => (
          <Badge key={tag} size="sm" c="dimmed" visibleFrom="sm">
            {tag}
          </Badge>
        ))}
      </Group>
      <Text size="xs" c="dimmed" lineClamp={1} visibleFrom="sm" style={{ overflowWrap: "anywhere" }}>
        {dag.description}
      </Text>
      <Text component="div" size="xs" mt={4} hiddenFrom="sm">
        <LastRun dag={dag} />
      </Text>
    </>
  );
}

function LastRun({ dag: { dagId, runs } }: { dag: Dag }): ReactNode {
  const [run] = runs.nodes;
  if (!run) return "–";
  return (
    <Group gap={6} wrap="nowrap">
      <StateMark state={run.state} />
      <TextLink href={paths.run({ dagId, runId: run.runId })} c="inherit">
        <RelativeTime value={run.startDate ?? run.queuedAt} />
      </TextLink>
    </Group>
  );
}
