import { Spotlight } from "@mantine/spotlight";
import { Search, Workflow } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { graphql } from "@/data/graphql.ts";
import { useQuery } from "@/data/query.ts";
import { paths } from "@/ui/paths.ts";
import { useT } from "./messages.ts";
import { usePages } from "./pages.ts";

const FindDags = graphql(`
  query FindDags($text: String!) {
    dags(first: 8, filter: { dagId: { includesInsensitive: $text } }) {
      nodes {
        dagId
      }
    }
  }
`);

export function Palette(): ReactNode {
  const t = useT();
  const router = useRouter();
  const [typed, setTyped] = useState("");
  const text = typed.trim();
  const { data } = useQuery(FindDags, { text }, { enabled: text !== "", refreshMs: false });
  const dags = (text ? (data?.dags?.nodes ?? []) : []).map(({ dagId }) => ({
    label: dagId,
    href: paths.dag(dagId),
    icon: Workflow,
  }));
  const groups = [
    { group: t("pages"), places: usePages() },
    { group: t("dags"), places: dags },
  ].map(({ group, places }) => ({
    group,
    actions: places.map(({ label, href, icon: Icon }) => ({
      id: href,
      label,
      leftSection: <Icon size={16} />,
      onClick: () => router.push(href),
    })),
  }));

  return (
    <Spotlight
      actions={groups}
      query={typed}
      onQueryChange={setTyped}
      shortcut="mod + K"
      tagsToIgnore={[]}
      nothingFound={t("nothingFound")}
      attributes={{ content: { "aria-label": t("search") } }}
      searchProps={{
        leftSection: <Search size={16} />,
        placeholder: t("searchHint"),
        "aria-label": t("searchHint"),
        // Results that arrive after the last keystroke have no selection, and Enter should still take the first.
        onKeyDown({ key, nativeEvent, currentTarget }) {
          const dialog = currentTarget.closest("[role=dialog]");
          if (key !== "Enter" || nativeEvent.isComposing || dialog?.querySelector("[data-selected]")) return;
          dialog?.querySelector<HTMLElement>("[data-action]")?.click();
        },
      }}
    />
  );
}
