"use client";
import { Box, Group, Text, TextInput } from "@mantine/core";
import { stringify } from "lossless-json";
import { ScrollText } from "lucide-react";
import { DateTime } from "luxon";
import { parseAsString, parseAsStringLiteral } from "nuqs";
import { pageOf } from "@/data/paging.ts";
import { usePreferences } from "@/ui/preferences.tsx";
import type { ReactNode } from "react";
import { graphql, type ResultOf } from "@/data/graphql.ts";
import { useQuery } from "@/data/query.ts";
import { TextLink } from "@/ui/link.tsx";
import { paths } from "@/ui/paths.ts";
import { searchFilter, useSearch, useTyped } from "@/ui/table/search.ts";
import { useList } from "@/ui/table/use-list.ts";
import { Time } from "@/ui/time.tsx";
import { Name, Snippet } from "../admin/cells.tsx";
import { Choice } from "../admin/choice.tsx";
import { EntryList } from "../admin/entry-list.tsx";
import { useT } from "./messages.ts";

const AuditLog = graphql(
  pageOf(
    "auditLog",
    "AuditEntry",
    "nodes { auditId loggedAt username door action dagId runId taskId subject details }",
  ),
);

export type AuditEntry = NonNullable<ResultOf<typeof AuditLog>["auditLog"]>["nodes"][number];

const doors = ["console", "cli", "graphql", "rest", "sql", "task"] as const;
const text = parseAsString.withDefault("");
const filters = {
  ...searchFilter,
  user: text,
  dag: text,
  door: parseAsStringLiteral(doors),
  from: text,
  to: text,
};

export function AuditLogPage(): ReactNode {
  const t = useT();
  const { zone } = usePreferences();
  const list = useList({ filters, sorts: ["AUDIT_ID"], defaultOrder: "AUDIT_ID_DESC" });
  const { search, door, from, to } = list.filters;
  const user = useTyped(list.filters.user);
  const dag = useTyped(list.filters.dag);
  const midnight = (date: string, days: number): string | null =>
    DateTime.fromISO(date, { zone }).plus({ days }).toISO();
  const filter = {
    ...useSearch(search, ["username", "action", "dagId", "runId", "taskId", "subject"]),
    ...(user && { username: { equalTo: user } }),
    ...(dag && { dagId: { equalTo: dag } }),
    ...(door && { door: { equalTo: door } }),
    loggedAt: { greaterThanOrEqualTo: midnight(from, 0), lessThan: midnight(to, 1) },
  };
  const actorOf = (entry: AuditEntry): string =>
    entry.username ?? (["sql", "cli"].includes(entry.door) ? t("owner") : "–");
  const input = (name: "user" | "dag" | "from" | "to", props: object): ReactNode => (
    <TextInput
      key={name}
      aria-label={t(name)}
      value={list.filters[name]}
      onChange={(event) => list.setFilters({ [name]: event.currentTarget.value })}
      {...props}
    />
  );
  return (
    <EntryList
      label={t("title")}
      about={t("about")}
      empty={t("empty")}
      icon={ScrollText}
      toRead="read_audit_log"
      list={list}
      query={useQuery(AuditLog, { filter, ...list.page })}
      connection={(data) => data.auditLog}
      rowKey={(entry: AuditEntry) => entry.auditId}
      filters={
        <>
          {(["user", "dag"] as const).map((name) =>
            input(name, { placeholder: t(name), flex: "1 1 120px", maw: { sm: 150 } }),
          )}
          <Choice
            label={t("door")}
            options={doors}
            value={door}
            onChange={(next) => list.setFilters({ door: next })}
          />
          <Group gap={6} wrap="nowrap">
            {input("from", { type: "date" })}–{input("to", { type: "date" })}
          </Group>
        </>
      }
      columns={[
        { header: t("time"), sort: "AUDIT_ID", cell: (entry) => <Time value={entry.loggedAt} /> },
        { header: t("user"), visibleFrom: "sm", cell: actorOf },
        {
          header: t("action"),
          cell: (entry) => (
            <>
              <Text fw={550}>{entry.action}</Text>
              <Box hiddenFrom="sm">
                <Subject entry={entry} />
                <Text size="xs" c="dimmed">
                  {actorOf(entry)}
                </Text>
              </Box>
            </>
          ),
        },
        { header: t("subject"), visibleFrom: "sm", cell: (entry) => <Subject entry={entry} /> },
        { header: t("door"), visibleFrom: "md", cell: (entry) => entry.door },
        { header: t("details"), visibleFrom: "md", cell: ({ details }) => <Details details={details} /> },
      ]}
    />
  );
}

function Subject({ entry: { dagId, runId, taskId, subject } }: { entry: AuditEntry }): ReactNode {
  if (!dagId)
    return (
      <Text miw={120} style={{ overflowWrap: "anywhere" }}>
        {subject ?? "–"}
      </Text>
    );
  const link = <TextLink href={runId ? paths.run({ dagId, runId }) : paths.dag(dagId)}>{dagId}</TextLink>;
  return <Name name={link} detail={[runId, taskId, subject].filter(Boolean).join(" · ")} />;
}

function Details({ details }: { details: unknown }): ReactNode {
  const given = Object.entries(details ?? {}).filter(([, value]) => value !== null);
  const words = given.map(([name, value]) => `${name}: ${stringify(value)}`).join(", ");
  return (
    <div title={words}>
      <Snippet text={words} />
    </div>
  );
}
