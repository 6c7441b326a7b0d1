"use client";
import { Checkbox } from "@mantine/core";
import { Check, Hourglass, Power, Server, Square, TriangleAlert, X } from "lucide-react";
import { parseAsBoolean } from "nuqs";
import type { ReactNode } from "react";
import { graphql, type ResultOf } from "@/data/graphql.ts";
import { pageOf } from "@/data/paging.ts";
import { useQuery } from "@/data/query.ts";
import { request } from "@/data/request.ts";
import { searchFilter, useSearch } from "@/ui/table/search.ts";
import { useList } from "@/ui/table/use-list.ts";
import { RelativeTime } from "@/ui/time.tsx";
import { Name, Tag } from "../admin/cells.tsx";
import { EntryList } from "../admin/entry-list.tsx";
import { Usage } from "../admin/usage.tsx";
import { useT } from "./messages.ts";

const Workers = graphql(
  pageOf(
    "workers",
    "Worker",
    `totalCount nodes { workerId role state hostname pid slots queues runningTasks startedAt
      lastHeartbeat drainRequestedAt isFresh }`,
  ),
);

export type Worker = NonNullable<ResultOf<typeof Workers>["workers"]>["nodes"][number];

const DrainWorker = graphql(`
  mutation DrainWorker($workerId: Int!) {
    drainWorker(workerId: $workerId) {
      workerId
    }
  }
`);

const filters = { ...searchFilter, ended: parseAsBoolean.withDefault(false) };
const looks = {
  alive: { icon: Check, color: "var(--state-success)" },
  late: { icon: TriangleAlert, color: "var(--warning)" },
  draining: { icon: Hourglass, color: "var(--state-deferred)" },
  stopped: { icon: Square },
  lost: { icon: X, color: "var(--state-failed)" },
};

function conditionOf({ state, isFresh, drainRequestedAt }: Worker): keyof typeof looks {
  if (state !== "alive") return state === "lost" ? "lost" : "stopped";
  return !isFresh ? "late" : drainRequestedAt ? "draining" : "alive";
}

export function WorkersPage(): ReactNode {
  const t = useT();
  const list = useList({ filters, sorts: ["WORKER_ID", "RUNNING_TASKS"], defaultOrder: "WORKER_ID_DESC" });
  const { search, ended } = list.filters;
  const filter = {
    ...useSearch(search, ["hostname", "role"]),
    ...(!ended && { state: { equalTo: "alive" } }),
  };
  return (
    <EntryList
      label={t("title")}
      about={t("about")}
      empty={t("empty")}
      icon={Server}
      toRead="read_system"
      toChange="operate_system"
      list={list}
      query={useQuery(Workers, { filter, ...list.page })}
      connection={(data) => data.workers}
      rowKey={(row: Worker) => String(row.workerId)}
      filters={
        <Checkbox
          mt={8}
          label={t("showEnded")}
          checked={ended}
          onChange={() => list.setFilters({ ended: !ended })}
        />
      }
      columns={[
        {
          header: t("process"),
          sort: "WORKER_ID",
          cell: ({ role, workerId, hostname, pid }) => (
            <Name name={t("name", { role, id: String(workerId) })} detail={`${hostname} · pid ${pid}`} />
          ),
        },
        { header: t("state"), cell: (row) => <Tag {...looks[conditionOf(row)]}>{t(conditionOf(row))}</Tag> },
        {
          header: t("slots"),
          sort: "RUNNING_TASKS",
          visibleFrom: "xs",
          cell: (row) => (row.role === "worker" ? <Usage used={row.runningTasks} total={row.slots} /> : "–"),
        },
        {
          header: t("queues"),
          visibleFrom: "md",
          cell: (row) => (row.role === "worker" ? (row.queues?.join(", ") ?? t("allQueues")) : "–"),
        },
        { header: t("started"), visibleFrom: "lg", cell: (row) => <RelativeTime value={row.startedAt} /> },
        {
          header: t("heartbeat"),
          visibleFrom: "md",
          cell: (row) => <RelativeTime value={row.lastHeartbeat} />,
        },
      ]}
      removal={({ workerId, role, state, drainRequestedAt }) =>
        role === "worker" &&
        state === "alive" &&
        !drainRequestedAt && {
          words: { title: t("drainOne", { id: String(workerId) }), verb: t("drain"), icon: Power },
          warning: t("warning"),
          act: () => request(DrainWorker, { workerId }),
        }
      }
    />
  );
}
