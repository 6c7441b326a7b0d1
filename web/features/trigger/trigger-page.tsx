"use client";
import { Lock, SearchX } from "lucide-react";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { graphql } from "@/data/graphql.ts";
import { useQuery } from "@/data/query.ts";
import { useCan } from "@/data/session.ts";
import { EmptyState, Loaded } from "@/ui/feedback.tsx";
import { PageHeader } from "@/ui/page-header.tsx";
import { paths, useRouteIds } from "@/ui/paths.ts";
import { PausedNotice } from "../actions/paused-notice.tsx";
import { useT } from "./messages.ts";
import { type Conf, jsonOf, type Param } from "./params.ts";
import { TriggerForm } from "./trigger-form.tsx";

const TriggerInput = graphql(`
  query TriggerInput($dagId: String!, $runId: String!) {
    dag(dagId: $dagId) {
      description
      isPaused
      params
    }
    dagRun(dagId: $dagId, runId: $runId) {
      conf
    }
  }
`);

export function TriggerPage(): ReactNode {
  const { dagId } = useRouteIds();
  const [fromRun] = useQueryState("from_run", { defaultValue: "" });
  return <Trigger key={jsonOf([dagId, fromRun])} dagId={dagId} runId={fromRun} />;
}

function Trigger({ dagId, runId }: { dagId: string; runId: string }): ReactNode {
  const t = useT();
  const can = useCan();
  const query = useQuery(TriggerInput, { dagId, runId }, { refreshMs: 3000 });
  const origin = query.data && runId && t(query.data.dagRun ? "fromRun" : "fromRunGone", { runId });
  return (
    <>
      <PageHeader
        title={t("title", { dagId })}
        crumbs={[
          { label: t("dags"), href: paths.dags },
          { label: dagId, href: paths.dag(dagId) },
        ]}
        description={origin || query.data?.dag?.description}
      />
      <Loaded query={query}>
        {({ dag, dagRun }) => {
          if (!dag) return <EmptyState icon={SearchX} title={t("notFound")} />;
          if (!can("trigger_dags", dagId)) return <EmptyState icon={Lock} title={t("notAllowed")} />;
          return (
            <>
              {dag.isPaused && <PausedNotice dagId={dagId} mb="md" maw={1120} />}
              <TriggerForm
                dagId={dagId}
                params={(dag.params ?? []) as Param[]}
                conf={dagRun?.conf as Conf | undefined}
              />
            </>
          );
        }}
      </Loaded>
    </>
  );
}
