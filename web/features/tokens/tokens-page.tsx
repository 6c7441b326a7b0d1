"use client";
import { Ban, KeyRound } from "lucide-react";
import { parseAsStringLiteral } from "nuqs";
import type { ReactNode } from "react";
import { graphql, type ResultOf } from "@/data/graphql.ts";
import { pageOf } from "@/data/paging.ts";
import { useQuery } from "@/data/query.ts";
import { request } from "@/data/request.ts";
import { searchFilter, useSearch } from "@/ui/table/search.ts";
import { useList } from "@/ui/table/use-list.ts";
import { RelativeTime, Time } from "@/ui/time.tsx";
import { Name, Tag } from "../admin/cells.tsx";
import { Choice } from "../admin/choice.tsx";
import { EntryList } from "../admin/entry-list.tsx";
import { useT } from "./messages.ts";
import { TokenForm } from "./token-form.tsx";

const Tokens = graphql(
  pageOf("tokens", "Token", "totalCount nodes { tokenId kind name username createdAt expiresAt }"),
);

export type Token = NonNullable<ResultOf<typeof Tokens>["tokens"]>["nodes"][number];

const RevokeToken = graphql(`
  mutation RevokeToken($tokenId: Int!) {
    revokeToken(tokenId: $tokenId)
  }
`);

const kinds = ["api", "session"] as const;
const filters = { ...searchFilter, kind: parseAsStringLiteral(kinds) };

export function TokensPage(): ReactNode {
  const t = useT();
  const list = useList({ filters, sorts: ["USERNAME", "CREATED_AT"], defaultOrder: "CREATED_AT_DESC" });
  const { search, kind } = list.filters;
  const filter = { ...useSearch(search, ["name", "username"]), ...(kind && { kind: { equalTo: kind } }) };
  const nameOf = (token: Token): string => (token.kind === "api" && token.name) || t("session");
  return (
    <EntryList
      label={t("title")}
      about={t("about")}
      empty={t("empty")}
      icon={KeyRound}
      list={list}
      query={useQuery(Tokens, { filter, ...list.page })}
      connection={(data) => data.tokens}
      rowKey={(token: Token) => String(token.tokenId)}
      filters={
        <Choice
          label={t("kind")}
          options={kinds}
          nameOf={(each) => t(each)}
          value={kind}
          onChange={(next) => list.setFilters({ kind: next })}
        />
      }
      columns={[
        {
          header: t("name"),
          cell: (token) => (
            <Name name={nameOf(token)}>{token.kind === "api" && <Tag icon={KeyRound}>{t("api")}</Tag>}</Name>
          ),
        },
        { header: t("user"), sort: "USERNAME", cell: (token) => token.username },
        {
          header: t("created"),
          sort: "CREATED_AT",
          visibleFrom: "sm",
          cell: (token) => <Time value={token.createdAt} />,
        },
        {
          header: t("expires"),
          cell: ({ expiresAt }) => (expiresAt ? <RelativeTime value={expiresAt} /> : t("never")),
        },
      ]}
      form={{ component: TokenForm, createLabel: t("create"), canEdit: () => false }}
      removal={(token) => ({
        words: {
          title: t("revokeOne", { name: nameOf(token), username: token.username }),
          verb: t("revoke"),
          icon: Ban,
        },
        warning: t(token.kind === "api" ? "apiWarning" : "sessionWarning"),
        act: () => request(RevokeToken, { tokenId: token.tokenId }),
      })}
    />
  );
}
