import { Paper, Select } from "@mantine/core";
import { Database, Network } from "lucide-react";
import { useQueryState } from "nuqs";
import { Graph, type GraphNode } from "@/ui/graph/graph.tsx";
import type { ReactNode } from "react";
import { graphql, type ResultOf } from "@/data/graphql.ts";
import { useLoad } from "@/data/query.ts";
import { request } from "@/data/request.ts";
import { EmptyState, Loaded } from "@/ui/feedback.tsx";
import { paths } from "@/ui/paths.ts";
import { useT } from "./messages.ts";
import { eventsPath, isDag, keysOf, lineageOf, type Link, loadLinks, nameOf } from "./lineage.ts";

const LastStates = graphql(`
  query LastStates($ids: [String!]) {
    dags(first: 1000, filter: { dagId: { in: $ids } }) {
      nodes {
        dagId
        isPaused
        lastRunState
      }
    }
  }
`);

type Dag = NonNullable<ResultOf<typeof LastStates>["dags"]>["nodes"][number];

async function loadStates(ids: string[]): Promise<Dag[]> {
  const dags: Dag[] = [];
  for (let start = 0; start < ids.length; start += 1000) {
    dags.push(...((await request(LastStates, { ids: ids.slice(start, start + 1000) })).dags?.nodes ?? []));
  }
  return dags;
}

export function AssetGraph(): ReactNode {
  // Links change only when a file does.
  const query = useLoad(["asset links"], loadLinks, { refreshMs: 5000 });
  return <Loaded query={query}>{(links) => <Drawing all={links} />}</Loaded>;
}

function Drawing({ all }: { all: Link[] }): ReactNode {
  const t = useT();
  const [focus, setFocus] = useQueryState("focus");
  const links = focus ? lineageOf(focus, all) : all;
  const keys = focus && links.length === 0 ? [focus] : keysOf(links);
  const dagIds = keys.filter(isDag).map(nameOf);
  const states = useLoad(["last states", dagIds], () => loadStates(dagIds));
  const dags = new Map(states.data?.map((dag) => [dag.dagId, dag]));

  function nodeOf(id: string): GraphNode {
    const label = nameOf(id);
    if (!isDag(id)) return { id, label, detail: t("asset"), icon: Database, href: eventsPath(label) };
    const dag = dags.get(label);
    return {
      id,
      label,
      detail: dag?.isPaused ? t("paused") : "DAG",
      state: dag?.lastRunState ?? null,
      href: paths.dag(label),
    };
  }

  if (keys.length === 0)
    return (
      <Paper withBorder>
        <EmptyState icon={Network} title={t("noLinks")} />
      </Paper>
    );
  const labels: Record<string, string> = { trigger: t("triggers"), sensor: t("awaited") };
  return (
    <Graph
      label={t("graphLabel")}
      nodes={keys.map(nodeOf)}
      currentId={focus ?? undefined}
      edges={links.map(({ from, to, kind }) => ({
        from,
        to,
        label: labels[kind],
        isDashed: kind === "sensor",
      }))}
      tools={
        <Select
          size="xs"
          w={240}
          aria-label={t("focus")}
          placeholder={t("focus")}
          searchable
          clearable
          limit={100}
          data={[...new Set([...keysOf(all), ...keys])].map((value) => ({ value, label: nameOf(value) }))}
          value={focus}
          onChange={(key) => void setFocus(key)}
        />
      }
    />
  );
}
