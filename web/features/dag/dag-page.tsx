"use client";
import { Button } from "@mantine/core";
import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { useQuery } from "@/data/query.ts";
import { EmptyState, Loaded } from "@/ui/feedback.tsx";
import { Link } from "@/ui/link.tsx";
import { PageHeader } from "@/ui/page-header.tsx";
import { PageTabs } from "@/ui/page-tabs.tsx";
import { paths, useRouteIds } from "@/ui/paths.ts";
import { BackfillsTab } from "../backfills/backfills-tab.tsx";
import { GridTab } from "../grid/grid-tab.tsx";
import { RunList } from "../runs/run-list.tsx";
import { DetailsTab } from "./details-tab.tsx";
import { DagHeader } from "./header.tsx";
import { CalendarTab, DocsTab, PlanTab, SourceTab, TrendsTab } from "./lazy.tsx";
import { useT } from "./messages.ts";
import { type Dag, DagQuery } from "./query.ts";
import { GanttTab, GraphTab } from "./run-views.tsx";

export function DagPage(): ReactNode {
  const t = useT();
  const { dagId } = useRouteIds();
  const query = useQuery(DagQuery, { dagId });
  const back = (
    <Button variant="default" component={Link} href={paths.dags}>
      {t("toDags")}
    </Button>
  );
  return (
    <Loaded query={query}>
      {({ dag }) =>
        dag ? (
          <>
            <DagHeader dag={dag} />
            <DagTabs dag={dag} />
          </>
        ) : (
          <>
            <PageHeader title={dagId} crumbs={[{ label: t("dags"), href: paths.dags }]} />
            <EmptyState icon={SearchX} title={t("notFound")} action={back}>
              {t("notFoundHint")}
            </EmptyState>
          </>
        )
      }
    </Loaded>
  );
}

function DagTabs({ dag }: { dag: Dag }): ReactNode {
  const t = useT();
  const { dagId, dagVersion } = dag;
  const version = { dagId, dagVersion };
  const tabs = [
    { name: "grid", label: t("grid"), content: <GridTab {...version} /> },
    { name: "graph", label: t("graph"), content: <GraphTab dag={dag} /> },
    { name: "runs", label: t("runs"), content: <RunList dagId={dagId} /> },
    { name: "plan", label: t("plan"), content: <PlanTab dag={dag} /> },
    { name: "gantt", label: t("gantt"), content: <GanttTab dag={dag} /> },
    { name: "trends", label: t("trends"), content: <TrendsTab {...version} /> },
    { name: "calendar", label: t("calendar"), content: <CalendarTab dagId={dagId} /> },
    { name: "backfills", label: t("backfills"), content: <BackfillsTab dag={dag} /> },
    { name: "code", label: t("code"), content: <SourceTab {...version} /> },
    { name: "docs", label: t("docs"), content: <DocsTab {...version} /> },
    { name: "details", label: t("details"), content: <DetailsTab dag={dag} /> },
  ];
  return <PageTabs label={t("views")} tabs={tabs} />;
}
