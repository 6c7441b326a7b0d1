"use client";
import { Button } from "@mantine/core";
import { Zap } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useCan } from "@/data/session.ts";
import { lazy } from "@/ui/lazy.tsx";
import { PageHeader } from "@/ui/page-header.tsx";
import { PageTabs } from "@/ui/page-tabs.tsx";
import { useT } from "./messages.ts";
import { AssetList } from "./asset-list.tsx";
import { EmitDrawer } from "./emit-drawer.tsx";
import { EventList } from "./event-list.tsx";

const AssetGraph = lazy("AssetGraph", async () => (await import("./asset-graph.tsx")).AssetGraph);

export function AssetsPage(): ReactNode {
  const t = useT();
  const [uri, setUri] = useState<string>();
  const onEmit = useCan()("emit_asset_events") ? setUri : undefined;
  return (
    <>
      <PageHeader
        title={t("title")}
        description={t("about")}
        actions={
          onEmit && (
            <Button leftSection={<Zap size={14} />} onClick={() => onEmit("")}>
              {t("emit")}
            </Button>
          )
        }
      />
      <PageTabs
        label={t("title")}
        tabs={[
          { name: "list", label: t("title"), content: <AssetList onEmit={onEmit} /> },
          { name: "events", label: t("events"), content: <EventList /> },
          { name: "graph", label: t("graph"), content: <AssetGraph /> },
        ]}
      />
      {uri !== undefined && <EmitDrawer title={t("emit")} uri={uri} onClose={() => setUri(undefined)} />}
    </>
  );
}
