"use client";
import { Anchor, Drawer, Text } from "@mantine/core";
import { Stamp } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql, type ResultOf } from "@/data/graphql.ts";
import { pageOf } from "@/data/paging.ts";
import { useQuery } from "@/data/query.ts";
import { EmptyState, Loaded } from "@/ui/feedback.tsx";
import { TextLink } from "@/ui/link.tsx";
import { PageHeader } from "@/ui/page-header.tsx";
import { PageTabs } from "@/ui/page-tabs.tsx";
import { paths } from "@/ui/paths.ts";
import { type Column, DataTable } from "@/ui/table/data-table.tsx";
import { useList } from "@/ui/table/use-list.ts";
import { RelativeTime } from "@/ui/time.tsx";
import { nameOf } from "../actions/operations.ts";
import { Name } from "../admin/cells.tsx";
import { useT } from "./messages.ts";
import { forMe, Request } from "./query.ts";
import { RequestView } from "./request-view.tsx";
import { ApprovalState } from "./state.tsx";

const Approvals = graphql(
  pageOf(
    "approvals",
    "Approval",
    `nodes { dagId runId taskId mapIndex tryNumber state role subject requestedAt deadline decidedAt
      decidedBy comment }`,
  ),
);

const OneApproval = graphql(
  `
    query OneApproval($dagId: String!, $runId: String!, $taskId: String!, $mapIndex: Int!, $tryNumber: Int!) {
      approval(dagId: $dagId, runId: $runId, taskId: $taskId, mapIndex: $mapIndex, tryNumber: $tryNumber) {
        ...Request
      }
    }
  `,
  [Request],
);

type Row = NonNullable<ResultOf<typeof Approvals>["approvals"]>["nodes"][number];

const views = {
  mine: forMe,
  open: { state: { equalTo: "pending" } },
  past: { state: { notEqualTo: "pending" } },
};
const sorts = ["REQUESTED_AT", "DEADLINE", "DECIDED_AT"] as const;
type RowColumn = Column<Row, (typeof sorts)[number]>;

const placeOf = (row: Row): string => `${row.dagId} › ${row.runId} › ${nameOf(row)}`;

export function ApprovalsPage(): ReactNode {
  const t = useT();
  const tabs = (["mine", "open", "past"] as const).map((name) => ({
    name,
    label: t(name),
    content: <Inbox view={name} />,
  }));
  return (
    <>
      <PageHeader title={t("title")} description={t("about")} />
      <PageTabs label={t("views")} tabs={tabs} />
    </>
  );
}

function useColumns(isPast: boolean, onOpen: (row: Row) => void): RowColumn[] {
  const t = useT();
  const request: RowColumn = {
    header: t("request"),
    cell: (row) => (
      <Name
        name={
          <Anchor component="button" ta="start" onClick={() => onOpen(row)}>
            {row.subject}
          </Anchor>
        }
        detail={placeOf(row)}
      />
    ),
  };
  if (isPast) {
    return [
      request,
      { header: t("decision"), cell: ({ state }) => <ApprovalState state={state} /> },
      {
        header: t("decidedBy"),
        visibleFrom: "sm",
        cell: (row) => <Name name={row.decidedBy ?? "–"} detail={row.comment} />,
      },
      {
        header: t("decided"),
        sort: "DECIDED_AT",
        visibleFrom: "sm",
        cell: (row) => <RelativeTime value={row.decidedAt} />,
      },
    ];
  }
  return [
    request,
    { header: t("role"), visibleFrom: "sm", cell: ({ role }) => role },
    {
      header: t("asked"),
      sort: "REQUESTED_AT",
      visibleFrom: "sm",
      cell: (row) => <RelativeTime value={row.requestedAt} />,
    },
    { header: t("deadline"), sort: "DEADLINE", cell: (row) => <RelativeTime value={row.deadline} /> },
  ];
}

function Inbox({ view }: { view: keyof typeof views }): ReactNode {
  const t = useT();
  const isPast = view === "past";
  const list = useList({ filters: {}, sorts, defaultOrder: isPast ? "DECIDED_AT_DESC" : "REQUESTED_AT_ASC" });
  const [opened, setOpened] = useState<Row>();
  return (
    <>
      <DataTable
        label={t(view)}
        query={useQuery(Approvals, { filter: views[view], ...list.page })}
        connection={(data) => data.approvals}
        list={list}
        columns={useColumns(isPast, setOpened)}
        rowKey={(row) => paths.task(row, row.tryNumber)}
        empty={<EmptyState icon={Stamp} title={t("empty", { view })} />}
      />
      {opened && <RequestDrawer row={opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}

/** It follows its own request, so that if someone else decides first, it says who. */
function RequestDrawer({ row, onClose }: { row: Row; onClose: () => void }): ReactNode {
  const t = useT();
  const { dagId, runId, taskId, mapIndex, tryNumber } = row;
  const query = useQuery(OneApproval, { dagId, runId, taskId, mapIndex, tryNumber });
  return (
    <Drawer
      opened
      position="right"
      size={520}
      title={row.subject}
      onClose={onClose}
      closeOnClickOutside={false}
      overlayProps={{ backgroundOpacity: 0.3 }}
      styles={{ title: { fontWeight: 600, overflowWrap: "anywhere" } }}
    >
      <Text size="xs" mb="sm">
        <TextLink href={paths.task(row)}>{placeOf(row)}</TextLink>
      </Text>
      <Loaded query={query}>
        {({ approval }) =>
          approval ? (
            <RequestView approval={approval} onDecided={onClose} />
          ) : (
            <EmptyState title={t("gone")} />
          )
        }
      </Loaded>
    </Drawer>
  );
}
