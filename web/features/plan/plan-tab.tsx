import { Group, Menu, Stack, Text, Title } from "@mantine/core";
import { CalendarClock } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql } from "@/data/graphql.ts";
import { pageOf } from "@/data/paging.ts";
import { useQuery } from "@/data/query.ts";
import { EmptyState } from "@/ui/feedback.tsx";
import { type Column, DataTable } from "@/ui/table/data-table.tsx";
import { useList } from "@/ui/table/use-list.ts";
import { RelativeTime, Time } from "@/ui/time.tsx";
import type { Dag } from "../dag/query.ts";
import { HoldDialog, type HoldDraft } from "../holds/hold-dialog.tsx";
import { HoldItem } from "../holds/hold-items.tsx";
import { HoldList, HoldTag } from "../holds/hold-list.tsx";
import { holdActions } from "../holds/marks.ts";
import { useHoldFinder, useHolds } from "../holds/query.ts";
import { useStructure } from "../task-tree/structure.ts";
import { useT } from "./messages.ts";
import { PlanActions } from "./plan-actions.tsx";
import { PlanAheadButton } from "./plan-ahead.tsx";
import { Planned, type PlannedRun, PlanState } from "./planned-run.tsx";

const Upcoming = graphql(pageOf("upcomingRuns", "UpcomingRun", "totalCount nodes { ...Planned }"), [Planned]);

function useColumns(dagId: string, onDraft: (draft: HoldDraft) => void): Column<PlannedRun, "RUN_AT">[] {
  const t = useT();
  const findHold = useHoldFinder(dagId);
  const heldIds = [...new Set(useHolds(dagId).data?.map(({ taskId }) => taskId))];
  return [
    {
      header: t("starts"),
      sort: "RUN_AT",
      cell: ({ runAt, state }) => (
        <>
          <Text fw={550} td={state === "skipped" ? "line-through" : undefined}>
            <Time value={runAt} />
          </Text>
          <Text size="xs" c="dimmed">
            <RelativeTime value={runAt} />
          </Text>
        </>
      ),
    },
    { header: t("run"), visibleFrom: "md", cell: ({ runId }) => runId },
    {
      header: t("state"),
      cell: (run) => (
        <>
          <Group gap={4}>
            <PlanState run={run} />
            {heldIds.map((taskId) => {
              const hold = run.state !== "skipped" && findHold(run.runId, taskId);
              return hold && <HoldTag key={taskId} hold={hold} isNamed />;
            })}
          </Group>
          <Text size="xs" c="dimmed" maw={420} style={{ overflowWrap: "anywhere" }}>
            {run.state === "moved" && (
              <>{t.rich("movedFrom", { time: () => <Time value={run.originalRunAt} /> })} </>
            )}
            {[run.changedBy, run.reason].filter(Boolean).join(" · ")}
          </Text>
        </>
      ),
    },
    {
      header: t("actions"),
      isControl: true,
      cell: (run) => (
        <PlanActions run={run}>
          <Menu.Divider />
          {holdActions.map((action) => (
            <HoldItem
              key={action}
              action={action}
              isOfAny
              onClick={() => onDraft({ action, runId: run.runId })}
            />
          ))}
        </PlanActions>
      ),
    },
  ];
}

/** What a DAG will do, and what people have changed about that. */
export function PlanTab({ dag }: { dag: Dag }): ReactNode {
  const t = useT();
  const { dagId, dagVersion, isPaused, schedule } = dag;
  const [draft, setDraft] = useState<HoldDraft>();
  const list = useList({ filters: {}, sorts: ["RUN_AT"], defaultOrder: "RUN_AT_ASC" });
  const query = useQuery(Upcoming, { filter: { dagId: { equalTo: dagId } }, ...list.page });
  const taskIds = useStructure({ dagId, dagVersion }).data?.tasks.map(({ taskId }) => taskId) ?? [];
  const why = schedule === null ? "manual" : isPaused ? "paused" : "other";
  return (
    <Stack gap="xs">
      <HoldList dagId={dagId} onDraft={setDraft} />
      <Group justify="space-between" mt="xs" px="md">
        <Title order={2}>{t("upcoming")}</Title>
        {why === "other" && <PlanAheadButton dagId={dagId} />}
      </Group>
      <DataTable
        label={t("upcoming")}
        query={query}
        connection={(data) => data.upcomingRuns}
        list={list}
        columns={useColumns(dagId, setDraft)}
        rowKey={(run) => run.runId}
        empty={<EmptyState icon={CalendarClock} title={t("nothing", { why })} />}
      />
      {draft && <HoldDialog {...draft} dagId={dagId} task={taskIds} onClose={() => setDraft(undefined)} />}
    </Stack>
  );
}
