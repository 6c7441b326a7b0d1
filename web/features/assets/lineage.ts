import { graphql } from "@/data/graphql.ts";
import { allPages, request } from "@/data/request.ts";
import { paths } from "@/ui/paths.ts";

const AssetLinks = graphql(`
  query AssetLinks($after: Cursor) {
    assets(first: 1000, after: $after) {
      nodes {
        uri
        producingDags
        consumingDags
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);
const DagLinks = graphql(`
  query DagLinks($after: Cursor) {
    dagDependencies(first: 1000, after: $after) {
      nodes {
        upstreamDagId
        downstreamDagId
        kind
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

/** Between two keys. A key starts with its kind, since a DAG and an asset may have the same name. */
export interface Link {
  from: string;
  to: string;
  /** asset, trigger or sensor. */
  kind: string;
}

export const assetKey = (uri: string): string => `asset:${uri}`;
const dagKey = (dagId: string | null): string => `dag:${dagId}`;
export const isDag = (key: string): boolean => key.startsWith("dag:");
export const nameOf = (key: string): string => key.slice(key.indexOf(":") + 1);
export const keysOf = (links: Link[]): string[] => [...new Set(links.flatMap(({ from, to }) => [from, to]))];

export const eventsPath = (uri: string): string =>
  `${paths.assets}?tab=events&uri=${encodeURIComponent(uri)}`;
export const graphPath = (key: string): string =>
  `${paths.assets}?tab=graph&focus=${encodeURIComponent(key)}`;

export async function loadLinks(): Promise<Link[]> {
  const [assets, dependencies] = await Promise.all([
    allPages(async (after) => (await request(AssetLinks, { after })).assets),
    allPages(async (after) => (await request(DagLinks, { after })).dagDependencies),
  ]);
  const links = [
    ...assets.flatMap(({ uri, producingDags, consumingDags }) => [
      ...producingDags.map((id) => ({ from: dagKey(id), to: assetKey(uri), kind: "asset" })),
      ...consumingDags.map((id) => ({ from: assetKey(uri), to: dagKey(id), kind: "asset" })),
    ]),
    ...dependencies.map(({ upstreamDagId, downstreamDagId, kind }) => ({
      from: dagKey(upstreamDagId),
      to: dagKey(downstreamDagId),
      kind,
    })),
  ];
  // Several tasks may link the same two DAGs, and a DAG that waits for its own past links nothing.
  return [...new Map(links.map((link) => [JSON.stringify(link), link])).values()].filter(
    ({ from, to }) => from !== to,
  );
}

/** The links on any path that leads to the key, or away from it. */
export function lineageOf(key: string, links: Link[]): Link[] {
  function follow(near: "from" | "to", far: "from" | "to"): Link[] {
    const leaving = Map.groupBy(links, (link) => link[near]);
    const reached = new Set([key]);
    for (const next of reached) for (const link of leaving.get(next) ?? []) reached.add(link[far]);
    return links.filter((link) => reached.has(link[near]));
  }
  return [...new Set([...follow("to", "from"), ...follow("from", "to")])];
}
