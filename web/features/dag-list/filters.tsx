import { Button, Group, MultiSelect, Select } from "@mantine/core";
import { Star } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql } from "@/data/graphql.ts";
import { useLoad } from "@/data/query.ts";
import { allPages, request } from "@/data/request.ts";
import { SearchInput } from "@/ui/table/search-input.tsx";
import { useT } from "./messages.ts";
import { type DagList, states } from "./query.ts";

const Labels = graphql(`
  query DagLabels($after: Cursor) {
    dags(first: 1000, after: $after) {
      nodes {
        tags
        owner
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

function distinct(values: (string | null)[]): string[] {
  return [...new Set(values)].filter((value) => value !== null).sort();
}

async function loadLabels(): Promise<{ tags: string[]; owners: string[] }> {
  const dags = await allPages(async (after) => (await request(Labels, { after })).dags);
  return { tags: distinct(dags.flatMap((dag) => dag.tags)), owners: distinct(dags.map((dag) => dag.owner)) };
}

export function DagFilters({ list: { filters, setFilters } }: { list: DagList }): ReactNode {
  const t = useT();
  // The choices take a pass over every DAG, so they wait until someone looks.
  const [isWanted, setWanted] = useState(false);
  const { data } = useLoad(["DAG labels"], loadLabels, { enabled: isWanted, refreshMs: false });
  const box = { flex: "1 1 140px", miw: 0, maw: { sm: 200 }, clearable: true };
  const labels = { ...box, searchable: true, limit: 100, onDropdownOpen: () => setWanted(true) };
  return (
    <Group gap="xs" mb="sm" align="start">
      <SearchInput label={t("search")} value={filters.search} onChange={(search) => setFilters({ search })} />
      <Select
        {...box}
        aria-label={t("state")}
        placeholder={t("state")}
        data={states.map((value) => ({ value, label: t(value) }))}
        value={filters.state}
        onChange={(state) => setFilters({ state })}
      />
      <MultiSelect
        {...labels}
        aria-label={t("tags")}
        placeholder={filters.tags.length > 0 ? undefined : t("tags")}
        data={distinct([...(data?.tags ?? []), ...filters.tags])}
        value={filters.tags}
        onChange={(tags) => setFilters({ tags })}
      />
      <Select
        {...labels}
        aria-label={t("owner")}
        placeholder={t("owner")}
        data={distinct([...(data?.owners ?? []), filters.owner])}
        value={filters.owner}
        onChange={(owner) => setFilters({ owner })}
      />
      <Button
        variant={filters.favourites ? "filled" : "default"}
        fw={450}
        aria-pressed={filters.favourites}
        leftSection={<Star size={14} fill={filters.favourites ? "currentColor" : "none"} />}
        onClick={() => setFilters({ favourites: !filters.favourites })}
      >
        {t("favourites")}
      </Button>
    </Group>
  );
}
