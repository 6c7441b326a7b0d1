import { Button, Group, Stack, Text } from "@mantine/core";
import { stringify } from "lossless-json";
import { Zap } from "lucide-react";
import { parseAsString } from "nuqs";
import { pageOf } from "@/data/paging.ts";
import { StateMark } from "@/ui/state.tsx";
import type { ReactNode } from "react";
import { graphql, type ResultOf } from "@/data/graphql.ts";
import { useQuery } from "@/data/query.ts";
import { EmptyState } from "@/ui/feedback.tsx";
import { TextLink } from "@/ui/link.tsx";
import { paths } from "@/ui/paths.ts";
import { DataTable } from "@/ui/table/data-table.tsx";
import { SearchInput } from "@/ui/table/search-input.tsx";
import { searchFilter, useSearch } from "@/ui/table/search.ts";
import { useList } from "@/ui/table/use-list.ts";
import { Time } from "@/ui/time.tsx";
import { Name, Snippet } from "../admin/cells.tsx";
import { useT } from "./messages.ts";

const AssetEvents = graphql(
  pageOf(
    "assetEvents",
    "AssetEvent",
    `nodes { eventId uri emittedAt extra sourceDagId sourceRunId sourceTaskId sourceMapIndex
      triggers(first: 5) { totalCount nodes { dagId run { runId state } } } }`,
  ),
);

export type AssetEvent = NonNullable<ResultOf<typeof AssetEvents>["assetEvents"]>["nodes"][number];

const filters = { ...searchFilter, uri: parseAsString };

export function EventList(): ReactNode {
  const t = useT();
  const list = useList({ filters, sorts: ["EVENT_ID"], defaultOrder: "EVENT_ID_DESC" });
  const { search, uri } = list.filters;
  const filter = { ...useSearch(search, ["uri"]), ...(uri && { uri: { equalTo: uri } }) };
  return (
    <Stack gap="sm">
      <Group justify="space-between">
        {uri ? (
          <>
            <Name name={uri} />
            <Button variant="default" onClick={list.clearFilters}>
              {t("showAll")}
            </Button>
          </>
        ) : (
          <SearchInput
            label={t("search")}
            value={search}
            onChange={(next) => list.setFilters({ search: next })}
          />
        )}
      </Group>
      <DataTable
        label={t("events")}
        list={{ ...list, isFiltered: search !== "" }}
        query={useQuery(AssetEvents, { filter, ...list.page })}
        connection={(data) => data.assetEvents}
        rowKey={(event: AssetEvent) => event.eventId}
        empty={<EmptyState icon={Zap} title={t("noEvents")} />}
        columns={[
          { header: t("time"), sort: "EVENT_ID", cell: (event) => <Time value={event.emittedAt} /> },
          {
            header: t("asset"),
            cell: (event) => (
              <>
                <Name name={event.uri} />
                <Text component="div" size="xs" hiddenFrom="sm">
                  <Source event={event} />
                </Text>
              </>
            ),
          },
          { header: t("source"), visibleFrom: "sm", cell: (event) => <Source event={event} /> },
          { header: t("consumers"), visibleFrom: "sm", cell: (event) => <Started event={event} /> },
          {
            header: t("extra"),
            visibleFrom: "md",
            cell: ({ extra }) => <Snippet text={stringify(extra ?? {})?.replace(/^\{\}$/, "")} />,
          },
        ]}
      />
    </Stack>
  );
}

function Source({ event }: { event: AssetEvent }): ReactNode {
  const t = useT();
  const { sourceDagId: dagId, sourceRunId: runId, sourceTaskId: taskId, sourceMapIndex } = event;
  if (!dagId) return <Text c="dimmed">{t("outside")}</Text>;
  const href =
    runId && taskId ? paths.task({ dagId, runId, taskId, mapIndex: sourceMapIndex ?? -1 }) : paths.dag(dagId);
  return (
    <TextLink href={href}>
      {dagId} › {taskId}
    </TextLink>
  );
}

function Started({
  event: {
    triggers: { nodes, totalCount },
  },
}: {
  event: AssetEvent;
}): ReactNode {
  const t = useT();
  if (totalCount === 0) return "–";
  return (
    <Group gap="2px 12px">
      {nodes.map(({ dagId, run }) =>
        run ? (
          <Group key={dagId} gap={6} wrap="nowrap">
            <StateMark state={run.state} />
            <TextLink href={paths.run({ dagId, runId: run.runId })}>{dagId}</TextLink>
          </Group>
        ) : (
          <Text key={dagId} c="dimmed">
            {t("waiting", { dagId })}
          </Text>
        ),
      )}
      {totalCount > nodes.length && <Text c="dimmed">{t("more", { count: totalCount - nodes.length })}</Text>}
    </Group>
  );
}
