"use client";
import { Box, Stack, Text } from "@mantine/core";
import { Lock, Shield } from "lucide-react";
import type { ReactNode } from "react";
import { graphql, type ResultOf } from "@/data/graphql.ts";
import { pageOf } from "@/data/paging.ts";
import { useQuery } from "@/data/query.ts";
import { request } from "@/data/request.ts";
import { searchFilter, useSearch } from "@/ui/table/search.ts";
import { useList } from "@/ui/table/use-list.ts";
import { Name, Tag } from "../admin/cells.tsx";
import { EntryList } from "../admin/entry-list.tsx";
import { useT } from "./messages.ts";
import { RoleForm } from "./role-form.tsx";
import { general, perDag, rulesOf } from "./rules.ts";

const Roles = graphql(
  pageOf(
    "roles",
    "Role",
    `totalCount nodes { role isBuiltIn permissions(first: 40) { pageInfo { hasNextPage } nodes {
      permission dagId tag } } }`,
  ),
);

export type Role = NonNullable<ResultOf<typeof Roles>["roles"]>["nodes"][number];

const DeleteRole = graphql(`
  mutation DeleteRole($role: String!) {
    deleteRole(role: $role)
  }
`);

export function RolesPage(): ReactNode {
  const t = useT();
  const list = useList({ filters: searchFilter, sorts: ["ROLE"], defaultOrder: "ROLE_ASC" });
  const filter = useSearch(list.filters.search, ["role"]);
  return (
    <EntryList
      label={t("title")}
      about={t("about")}
      empty={t("empty")}
      icon={Shield}
      toRead="manage_users"
      list={list}
      query={useQuery(Roles, { filter, ...list.page })}
      connection={(data) => data.roles}
      rowKey={(row: Role) => row.role}
      columns={[
        {
          header: t("name"),
          sort: "ROLE",
          cell: (row) => (
            <Stack gap={0} miw={180}>
              <Name name={row.role}>{row.isBuiltIn && <Tag icon={Lock}>{t("builtIn")}</Tag>}</Name>
              <Box hiddenFrom="sm" mt={4}>
                <Summary role={row} />
              </Box>
            </Stack>
          ),
        },
        { header: t("permissions"), visibleFrom: "sm", cell: (role) => <Summary role={role} /> },
      ]}
      form={{ component: RoleForm, createLabel: t("create"), canEdit: (role) => !role.isBuiltIn }}
      removal={({ role, isBuiltIn }) =>
        !isBuiltIn && { warning: t("warning"), act: () => request(DeleteRole, { role }) }
      }
    />
  );
}

function Summary({
  role: {
    permissions: { nodes, pageInfo },
  },
}: {
  role: Role;
}): ReactNode {
  const t = useT();
  if (nodes.length === 0) return <Text c="dimmed">{t("nothing")}</Text>;
  return (
    <Stack gap={2}>
      {rulesOf(nodes).map(({ scope, name, permissions }) => (
        <Text key={scope + name} c="dimmed" style={{ overflowWrap: "anywhere" }}>
          <Text span fw={550} c="var(--mantine-color-text)" mr={8}>
            {scope === "all" ? t("everywhere") : `${t(scope === "dag" ? "dagId" : "tagName")}: ${name}`}
          </Text>{" "}
          {[...perDag, ...general]
            .filter((known) => permissions.includes(known))
            .map((known) => t(known))
            .join(" · ")}
        </Text>
      ))}
      {pageInfo.hasNextPage && <Text c="dimmed">{t("more")}</Text>}
    </Stack>
  );
}
