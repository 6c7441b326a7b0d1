"use client";
import { Group } from "@mantine/core";
import { Cable, Lock } from "lucide-react";
import type { ReactNode } from "react";
import { graphql, type ResultOf } from "@/data/graphql.ts";
import { pageOf } from "@/data/paging.ts";
import { useQuery } from "@/data/query.ts";
import { request } from "@/data/request.ts";
import { searchFilter, useSearch } from "@/ui/table/search.ts";
import { useList } from "@/ui/table/use-list.ts";
import { Name, Snippet, Tag } from "../admin/cells.tsx";
import { EntryList } from "../admin/entry-list.tsx";
import { useT } from "./messages.ts";
import { ConnectionForm } from "./connection-form.tsx";

const Connections = graphql(
  pageOf(
    "connections",
    "Connection",
    "totalCount nodes { connId connType description host port schema login hasPassword extra }",
  ),
);

export type Connection = NonNullable<ResultOf<typeof Connections>["connections"]>["nodes"][number];

const DeleteConnection = graphql(`
  mutation DeleteConnection($connId: String!) {
    deleteConnection(connId: $connId)
  }
`);

function addressOf({ host, port, schema }: Connection): string {
  return [[host, port].filter(Boolean).join(":"), schema].filter(Boolean).join("/");
}

export function ConnectionsPage(): ReactNode {
  const t = useT();
  const list = useList({
    filters: searchFilter,
    sorts: ["CONN_ID", "CONN_TYPE"],
    defaultOrder: "CONN_ID_ASC",
  });
  const filter = useSearch(list.filters.search, ["connId", "connType", "host", "description"]);
  return (
    <EntryList
      label={t("title")}
      about={t("about")}
      empty={t("empty")}
      icon={Cable}
      toRead="read_connections"
      toChange="edit_connections"
      list={list}
      query={useQuery(Connections, { filter, ...list.page })}
      connection={(data) => data.connections}
      rowKey={(row: Connection) => row.connId}
      columns={[
        {
          header: t("id"),
          sort: "CONN_ID",
          cell: (row) => <Name name={row.connId} detail={row.description} />,
        },
        { header: t("type"), sort: "CONN_TYPE", cell: (row) => row.connType },
        { header: t("address"), visibleFrom: "sm", cell: (row) => <Snippet text={addressOf(row)} /> },
        {
          header: t("login"),
          visibleFrom: "md",
          cell: (row) => (
            <Group gap={6}>
              <Snippet text={row.login} />
              {row.hasPassword && <Tag icon={Lock}>{t("password")}</Tag>}
            </Group>
          ),
        },
        { header: t("extra"), visibleFrom: "lg", cell: (row) => <Snippet text={row.extra} /> },
      ]}
      form={{ component: ConnectionForm, createLabel: t("create") }}
      removal={({ connId }) => ({ warning: t("warning"), act: () => request(DeleteConnection, { connId }) })}
    />
  );
}
