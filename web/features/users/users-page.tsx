"use client";
import { Ban, KeyRound, Users } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql, type ResultOf } from "@/data/graphql.ts";
import { pageOf } from "@/data/paging.ts";
import { useQuery } from "@/data/query.ts";
import { request } from "@/data/request.ts";
import { searchFilter, useSearch } from "@/ui/table/search.ts";
import { useList } from "@/ui/table/use-list.ts";
import { RelativeTime } from "@/ui/time.tsx";
import { Name, RowButton, Tag } from "../admin/cells.tsx";
import { EntryList } from "../admin/entry-list.tsx";
import { useT } from "./messages.ts";
import { PasswordDrawer } from "./password-drawer.tsx";
import { UserForm } from "./user-form.tsx";

const UserList = graphql(
  pageOf(
    "users",
    "User",
    `totalCount nodes { username firstName lastName email roles isActive isMe hasPassword ssoIssuer
      databaseLogin createdAt }`,
  ),
);

export type User = NonNullable<ResultOf<typeof UserList>["users"]>["nodes"][number];

const DeleteUser = graphql(`
  mutation DeleteUser($username: String!) {
    deleteUser(username: $username)
  }
`);

export function UsersPage(): ReactNode {
  const t = useT();
  const [resetting, setResetting] = useState<string>();
  const list = useList({
    filters: searchFilter,
    sorts: ["USERNAME", "CREATED_AT"],
    defaultOrder: "USERNAME_ASC",
  });
  const filter = useSearch(list.filters.search, ["username", "email", "firstName", "lastName"]);
  const waysIn = (user: User): string =>
    [user.hasPassword && t("password"), user.ssoIssuer && t("sso"), user.databaseLogin && t("database")]
      .filter(Boolean)
      .join(" · ") || t("tokensOnly");
  return (
    <>
      <EntryList
        label={t("title")}
        about={t("about")}
        empty={t("empty")}
        icon={Users}
        toRead="manage_users"
        list={list}
        query={useQuery(UserList, { filter, ...list.page })}
        connection={(data) => data.users}
        rowKey={(user: User) => user.username}
        columns={[
          { header: t("username"), sort: "USERNAME", cell: (user) => <Person user={user} /> },
          { header: t("roles"), cell: ({ roles }) => roles.join(", ") || "–" },
          { header: t("logsInBy"), visibleFrom: "md", cell: waysIn },
          {
            header: t("created"),
            sort: "CREATED_AT",
            visibleFrom: "md",
            cell: (user) => <RelativeTime value={user.createdAt} />,
          },
        ]}
        form={{ component: UserForm, createLabel: t("create") }}
        rowActions={({ username }) => (
          <RowButton
            label={t("setPassword", { name: username })}
            icon={KeyRound}
            onClick={() => setResetting(username)}
          />
        )}
        removal={({ username, isMe }) =>
          !isMe && { warning: t("warning"), act: () => request(DeleteUser, { username }) }
        }
      />
      {resetting && (
        <PasswordDrawer
          title={t("setPassword", { name: resetting })}
          username={resetting}
          onClose={() => setResetting(undefined)}
        />
      )}
    </>
  );
}

function Person({ user }: { user: User }): ReactNode {
  const t = useT();
  const fullName = [user.firstName, user.lastName].filter(Boolean).join(" ");
  return (
    <Name name={user.username} detail={[fullName, user.email].filter(Boolean).join(" · ")}>
      {user.isMe && <Tag>{t("you")}</Tag>}
      {!user.isActive && (
        <Tag icon={Ban} color="var(--warning)">
          {t("inactive")}
        </Tag>
      )}
    </Name>
  );
}
