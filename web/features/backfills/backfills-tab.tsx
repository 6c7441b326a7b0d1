import { Button, Group, Stack, Text } from "@mantine/core";
import { History, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql, type ResultOf } from "@/data/graphql.ts";
import { pageOf } from "@/data/paging.ts";
import { useQuery } from "@/data/query.ts";
import { useCan } from "@/data/session.ts";
import { EmptyState } from "@/ui/feedback.tsx";
import { TextLink } from "@/ui/link.tsx";
import { paths } from "@/ui/paths.ts";
import { type Column, DataTable } from "@/ui/table/data-table.tsx";
import { useList } from "@/ui/table/use-list.ts";
import { RelativeTime, Time } from "@/ui/time.tsx";
import { PausedNotice } from "../actions/paused-notice.tsx";
import type { Dag } from "../dag/query.ts";
import { BackfillControls } from "./controls.tsx";
import { CreateDialog } from "./create-dialog.tsx";
import { useT } from "./messages.ts";
import { BackfillProgress, BackfillState } from "./progress.tsx";

const Backfills = graphql(
  pageOf(
    "backfills",
    "Backfill",
    `totalCount nodes { backfillId state fromDate toDate total running succeeded failed kept error
      createdAt }`,
  ),
);

export type Backfill = NonNullable<ResultOf<typeof Backfills>["backfills"]>["nodes"][number];

export function BackfillsTab({ dag }: { dag: Dag }): ReactNode {
  const t = useT();
  const { dagId, schedule } = dag;
  const mayOperate = useCan()("operate_dags", dagId);
  const [isCreating, setCreating] = useState(false);
  const list = useList({ filters: {}, sorts: ["BACKFILL_ID"], defaultOrder: "BACKFILL_ID_DESC" });
  const filter = { dagId: { equalTo: dagId }, dryRun: { equalTo: false } };
  const query = useQuery(Backfills, { filter, ...list.page });
  const isRecurring = schedule !== null && schedule !== "@once" && !schedule.startsWith("assets:");
  const columns: Column<Backfill, "BACKFILL_ID">[] = [
    {
      header: t("range"),
      cell: ({ backfillId, fromDate, toDate, error }) => (
        <>
          <TextLink href={`${paths.dag(dagId)}?tab=runs&backfill=${backfillId}`}>
            <Time value={fromDate} />
            &nbsp;– <Time value={toDate} />
          </TextLink>
          {error && <Text c="red">{error}</Text>}
        </>
      ),
    },
    {
      header: t("progress"),
      cell: (backfill) => (
        <Stack gap={3}>
          <BackfillState backfill={backfill} />
          <BackfillProgress backfill={backfill} />
        </Stack>
      ),
    },
    {
      header: t("created"),
      sort: "BACKFILL_ID",
      visibleFrom: "md",
      cell: ({ createdAt }) => <RelativeTime value={createdAt} />,
    },
    {
      header: t("actions"),
      isControl: true,
      cell: (backfill) => mayOperate && <BackfillControls backfill={backfill} />,
    },
  ];
  return (
    <>
      {dag.isPaused && isRecurring && <PausedNotice dagId={dagId} mb="sm" />}
      {mayOperate && isRecurring && !dag.isRemoved && (
        <Group mb="sm">
          <Button
            size="xs"
            variant="default"
            leftSection={<Plus size={13} />}
            onClick={() => setCreating(true)}
          >
            {t("create")}
          </Button>
        </Group>
      )}
      <DataTable
        label={t("backfills")}
        query={query}
        connection={(data) => data.backfills}
        list={list}
        columns={columns}
        rowKey={({ backfillId }) => String(backfillId)}
        empty={
          <EmptyState icon={History} title={t("empty")}>
            {t("emptyHint")}
          </EmptyState>
        }
      />
      {isCreating && <CreateDialog dag={dag} onClose={() => setCreating(false)} />}
    </>
  );
}
