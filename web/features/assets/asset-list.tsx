import { ActionIcon, Group, Stack, Text } from "@mantine/core";
import { Database, Network, Zap } from "lucide-react";
import { pageOf } from "@/data/paging.ts";
import { Link } from "@/ui/link.tsx";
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
import { RelativeTime } from "@/ui/time.tsx";
import { RowButton } from "../admin/cells.tsx";
import { useAdminT } from "../admin/messages.ts";
import { useT } from "./messages.ts";
import { assetKey, eventsPath, graphPath } from "./lineage.ts";

const Assets = graphql(
  pageOf("assets", "Asset", "totalCount nodes { uri producingDags consumingDags lastEventAt }"),
);

export type Asset = NonNullable<ResultOf<typeof Assets>["assets"]>["nodes"][number];

const mostLinks = 4;

export function AssetList({ onEmit }: { onEmit?: (uri: string) => void }): ReactNode {
  const t = useT();
  const adminT = useAdminT();
  const list = useList({ filters: searchFilter, sorts: ["URI", "LAST_EVENT_AT"], defaultOrder: "URI_ASC" });
  const filter = useSearch(list.filters.search, ["uri"]);
  return (
    <Stack gap="sm">
      <Group>
        <SearchInput
          label={t("search")}
          value={list.filters.search}
          onChange={(search) => list.setFilters({ search })}
        />
      </Group>
      <DataTable
        label={t("title")}
        list={list}
        query={useQuery(Assets, { filter, ...list.page })}
        connection={(data) => data.assets}
        rowKey={(asset: Asset) => asset.uri}
        empty={
          <EmptyState icon={Database} title={t("empty")}>
            {t("emptyHint")}
          </EmptyState>
        }
        columns={[
          {
            header: t("asset"),
            sort: "URI",
            cell: ({ uri }) => (
              <TextLink href={eventsPath(uri)} fw={550}>
                {uri}
              </TextLink>
            ),
          },
          {
            header: t("producers"),
            visibleFrom: "sm",
            cell: (asset) => <DagLinks ids={asset.producingDags} />,
          },
          {
            header: t("consumers"),
            visibleFrom: "sm",
            cell: (asset) => <DagLinks ids={asset.consumingDags} />,
          },
          {
            header: t("lastEvent"),
            sort: "LAST_EVENT_AT",
            cell: (asset) => <RelativeTime value={asset.lastEventAt} />,
          },
          {
            header: adminT("actions"),
            isControl: true,
            cell: ({ uri }) => (
              <Group gap={0} wrap="nowrap">
                <ActionIcon
                  component={Link}
                  href={graphPath(assetKey(uri))}
                  c="dimmed"
                  aria-label={t("inGraph", { uri })}
                  title={t("inGraph", { uri })}
                >
                  <Network size={15} />
                </ActionIcon>
                {onEmit && <RowButton label={t("emitFor", { uri })} icon={Zap} onClick={() => onEmit(uri)} />}
              </Group>
            ),
          },
        ]}
      />
    </Stack>
  );
}

function DagLinks({ ids }: { ids: (string | null)[] }): ReactNode {
  const t = useT();
  if (ids.length === 0) return "–";
  return (
    <Group gap="0 12px">
      {ids.slice(0, mostLinks).map(
        (id) =>
          id && (
            <TextLink key={id} href={paths.dag(id)}>
              {id}
            </TextLink>
          ),
      )}
      {ids.length > mostLinks && <Text c="dimmed">{t("more", { count: ids.length - mostLinks })}</Text>}
    </Group>
  );
}
