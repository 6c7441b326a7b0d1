"use client";
import { Boxes } from "lucide-react";
import type { ReactNode } from "react";
import { graphql, type ResultOf } from "@/data/graphql.ts";
import { pageOf } from "@/data/paging.ts";
import { useQuery } from "@/data/query.ts";
import { request } from "@/data/request.ts";
import { searchFilter, useSearch } from "@/ui/table/search.ts";
import { useList } from "@/ui/table/use-list.ts";
import { Name, Tag } from "../admin/cells.tsx";
import { EntryList } from "../admin/entry-list.tsx";
import { Usage } from "../admin/usage.tsx";
import { useT } from "./messages.ts";
import { PoolForm } from "./pool-form.tsx";
import { useFormatRate } from "./rate.ts";

const Pools = graphql(
  pageOf(
    "pools",
    "Pool",
    `totalCount nodes { name description slots runningSlots queuedSlots openSlots rateStarts ratePeriod
      }`,
  ),
);

export type Pool = NonNullable<ResultOf<typeof Pools>["pools"]>["nodes"][number];

const DeletePool = graphql(`
  mutation DeletePool($name: String!) {
    deletePool(name: $name)
  }
`);

export function PoolsPage(): ReactNode {
  const t = useT();
  const formatRate = useFormatRate();
  const list = useList({
    filters: searchFilter,
    sorts: ["NAME", "RUNNING_SLOTS", "QUEUED_SLOTS"],
    defaultOrder: "NAME_ASC",
  });
  const filter = useSearch(list.filters.search, ["name", "description"]);
  return (
    <EntryList
      label={t("title")}
      about={t("about")}
      empty={t("empty")}
      icon={Boxes}
      toRead="read_pools"
      toChange="edit_pools"
      list={list}
      query={useQuery(Pools, { filter, ...list.page })}
      connection={(data) => data.pools}
      rowKey={(pool: Pool) => pool.name}
      columns={[
        {
          header: t("name"),
          sort: "NAME",
          cell: (pool) => (
            <Name name={pool.name} detail={pool.description}>
              {pool.openSlots === 0 && <Tag color="var(--warning)">{t("full")}</Tag>}
            </Name>
          ),
        },
        {
          header: t("inUse"),
          sort: "RUNNING_SLOTS",
          cell: (pool) => <Usage used={pool.runningSlots} total={pool.slots} />,
        },
        { header: t("open"), visibleFrom: "sm", cell: (pool) => pool.openSlots ?? t("unlimited") },
        { header: t("queued"), sort: "QUEUED_SLOTS", visibleFrom: "sm", cell: (pool) => pool.queuedSlots },
        {
          header: t("rate"),
          visibleFrom: "sm",
          cell: ({ rateStarts, ratePeriod }) =>
            rateStarts && ratePeriod ? formatRate(rateStarts, ratePeriod) : "–",
        },
      ]}
      form={{ component: PoolForm, createLabel: t("create") }}
      removal={({ name }) =>
        name !== "default_pool" && { warning: t("warning"), act: () => request(DeletePool, { name }) }
      }
    />
  );
}
