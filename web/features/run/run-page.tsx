"use client";
import { Button, Group, Text } from "@mantine/core";
import { SearchX } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useQuery } from "@/data/query.ts";
import { type Fact, Facts } from "@/ui/facts.tsx";
import { EmptyState, Loaded } from "@/ui/feedback.tsx";
import { Link, TextLink } from "@/ui/link.tsx";
import { Problem } from "@/ui/notice.tsx";
import { PageHeader } from "@/ui/page-header.tsx";
import { PageTabs } from "@/ui/page-tabs.tsx";
import { paths, useRouteIds } from "@/ui/paths.ts";
import { StateBadge } from "@/ui/state.tsx";
import { Duration, Time } from "@/ui/time.tsx";
import { Note } from "../actions/note.tsx";
import { hasRunEnded, nameOf } from "../actions/operations.ts";
import { PausedNotice } from "../actions/paused-notice.tsx";
import { RunActions } from "../actions/run-actions.tsx";
import { SourceTab, TaskGraph } from "../dag/lazy.tsx";
import { useT as useDagT } from "../dag/messages.ts";
import { Gantt } from "../gantt/gantt.tsx";
import { LateNotice } from "../lateness/lateness.tsx";
import { DetailsTab } from "./details-tab.tsx";
import { useT } from "./messages.ts";
import { type Run, RunQuery } from "./query.ts";
import { TasksTab } from "./tasks-tab.tsx";

export function RunPage(): ReactNode {
  const t = useT();
  const dagT = useDagT();
  const router = useRouter();
  const { dagId, runId } = useRouteIds();
  const query = useQuery(RunQuery, { dagId, runId });
  const crumbs = [
    { label: dagT("dags"), href: paths.dags },
    { label: dagId, href: paths.dag(dagId) },
  ];
  const back = (
    <Button variant="default" component={Link} href={paths.dag(dagId)}>
      {t("toDag")}
    </Button>
  );
  return (
    <Loaded query={query}>
      {({ dagRun: run }) => (
        <>
          <PageHeader
            title={runId}
            crumbs={crumbs}
            badge={run && <StateBadge state={run.state} />}
            actions={run && <RunActions run={run} onDeleted={() => router.replace(paths.dag(dagId))} />}
          />
          {run ? (
            <>
              <Notices run={run} />
              <Summary run={run} />
              <RunTabs run={run} />
            </>
          ) : (
            <EmptyState icon={SearchX} title={t("notFound")} action={back}>
              {dagT("notFoundHint")}
            </EmptyState>
          )}
        </>
      )}
    </Loaded>
  );
}

function Notices({ run }: { run: Run }): ReactNode {
  const t = useT();
  const { dagId, runId, failures } = run;
  return (
    <>
      {run.error && <Problem title={t("stopped")}>{run.error}</Problem>}
      {failures.totalCount > 0 && (
        <Problem title={t("failures", { count: failures.totalCount })}>
          {failures.nodes.map((instance) => (
            <Text key={nameOf(instance)} lineClamp={2}>
              <TextLink href={paths.task({ dagId, runId, ...instance })} underline="always" mr="xs">
                {nameOf(instance)}
              </TextLink>
              {instance.error?.split("\n", 1)}
            </Text>
          ))}
        </Problem>
      )}
      <LateNotice alarms={run.lateAlarms.nodes} />
      {run.dag?.isPaused && !hasRunEnded(run) && <PausedNotice dagId={dagId} mb="sm" />}
      <Note text={run.note} mb="sm" />
    </>
  );
}

function Summary({ run }: { run: Run }): ReactNode {
  const t = useT();
  const dagT = useDagT();
  const { dagId, dagVersion, startDate, backfillId } = run;
  const current = run.dag?.dagVersion;
  const type = t("typeName", { type: run.runType });
  const version = dagVersion && (
    <Group gap="xs">
      {dagVersion}
      {current && current !== dagVersion && (
        <TextLink href={`${paths.dag(dagId)}?tab=code&compare=${dagVersion}`} underline="always">
          {t("newer", { version: current })}
        </TextLink>
      )}
    </Group>
  );
  const facts: Fact[] = [
    [t("type"), backfillId ? <TextLink href={`${paths.dag(dagId)}?tab=backfills`}>{type}</TextLink> : type],
    [t("logicalDate"), run.logicalDate && <Time value={run.logicalDate} />],
    [t("started"), startDate && <Time value={startDate} />],
    [t("duration"), startDate && <Duration seconds={run.duration} since={startDate} />],
    [t("expectedEnd"), run.expectedEnd && <Time value={run.expectedEnd} />],
    [t("concurrencyKey"), run.concurrencyKey],
    [t("triggeredBy"), [run.triggeringUser, run.triggeredBy].filter(Boolean).join(" · ")],
    [dagT("version"), version],
  ];
  return <Facts facts={facts} mb="xs" />;
}

function RunTabs({ run }: { run: Run }): ReactNode {
  const t = useT();
  const dagT = useDagT();
  const { dagId, runId } = run;
  const version = { dagId, dagVersion: run.dagVersion ?? 0 };
  const tabs = [
    { name: "tasks", label: t("tasks"), content: <TasksTab run={run} /> },
    { name: "graph", label: dagT("graph"), content: <TaskGraph {...version} runId={runId} /> },
    { name: "gantt", label: dagT("gantt"), content: <Gantt dagId={dagId} runId={runId} /> },
    { name: "code", label: dagT("code"), content: <SourceTab {...version} /> },
    { name: "details", label: dagT("details"), content: <DetailsTab run={run} /> },
  ];
  return <PageTabs label={dagT("views")} tabs={tabs} />;
}
