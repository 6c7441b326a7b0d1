import { SimpleGrid } from "@mantine/core";
import { Fragment, type ReactNode } from "react";
import { Panel } from "@/ui/panel.tsx";
import type { InstanceIds } from "@/ui/paths.ts";
import { Duration, Time } from "@/ui/time.tsx";
import { useFormatRate } from "../pools/rate.ts";
import { useT } from "./messages.ts";
import type { Run, Task, Try } from "./query.ts";
import { RelatedTasks } from "./related-tasks.tsx";
import classes from "./task.module.css";

function Facts({ title, facts }: { title: string; facts: [string, ReactNode][] }): ReactNode {
  return (
    <Panel title={title}>
      <dl className={classes.facts}>
        {facts.map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value ?? "–"}</dd>
          </Fragment>
        ))}
      </dl>
    </Panel>
  );
}

interface Props {
  ids: InstanceIds;
  run: Run;
  timing: Pick<Try, "startDate" | "endDate" | "duration"> & Partial<Pick<Try, "hostname" | "dagVersion">>;
  task: Task | null;
}

const time = (value: string | null): ReactNode => <Time value={value} />;
const length = (seconds: number | null): ReactNode => <Duration seconds={seconds} />;

interface OtherLimits {
  otherPools?: { name: string; slots: number }[];
  rateLimit?: { starts: number; perMs: number };
  limitPerKey?: { path: string[]; max: number };
}

/** Few tasks have any of these, so only those that it has. */
function useLimits(task: Task | null): [string, ReactNode][] {
  const t = useT();
  const formatRate = useFormatRate();
  const { otherPools, rateLimit, limitPerKey } = (task?.otherLimits ?? {}) as OtherLimits;
  const limits: [string, ReactNode][] = [
    [
      t("otherPools"),
      otherPools?.map(({ name, slots }) => (slots > 1 ? `${name} × ${slots}` : name)).join(", "),
    ],
    [t("rateLimit"), rateLimit && formatRate(rateLimit.starts, rateLimit.perMs / 1000)],
    [
      t("limitPerKey"),
      limitPerKey && t("forEach", { max: limitPerKey.max, key: limitPerKey.path.join(".") }),
    ],
    [t("atOnce"), task?.maxActiveTisPerDag],
    [t("atOnceInRun"), task?.maxActiveTisPerDagrun],
    [t("lostWorkerRetries"), task?.lostWorkerRetries],
  ];
  return limits.filter(([, value]) => Boolean(value));
}

export function Details({ ids, run, timing, task }: Props): ReactNode {
  const t = useT();
  const limits = useLimits(task);
  const upstream = task?.upstreamEdges.nodes.map((edge) => edge.upstreamTaskId) ?? [];
  const downstream = task?.downstreamEdges.nodes.map((edge) => edge.downstreamTaskId) ?? [];
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }} spacing="sm">
      <Facts
        title={t("thisTry")}
        facts={[
          [t("started"), time(timing.startDate)],
          [t("ended"), time(timing.endDate)],
          [t("duration"), length(timing.duration)],
          [t("logicalDate"), time(run.logicalDate)],
          [t("intervalStart"), time(run.dataIntervalStart)],
          [t("intervalEnd"), time(run.dataIntervalEnd)],
          [t("version"), timing.dagVersion ?? run.dagVersion],
          [t("host"), timing.hostname],
          [t("queue"), task?.queue],
          [t("pool"), task?.pool],
        ]}
      />
      {task && (
        <Facts
          title={t("definition")}
          facts={[
            [t("operator"), task.operator],
            [t("owner"), task.owner],
            [t("triggerRule"), task.triggerRule],
            [t("retries"), task.retries],
            [t("retryDelay"), length(task.retryDelay)],
            [t("timeout"), length(task.executionTimeout)],
            [t("sla"), length(task.sla)],
            [t("poolSlots"), task.poolSlots],
            ...limits,
            [t("priority"), task.priorityWeight],
            [t("outlets"), task.outlets?.join(", ") || null],
          ]}
        />
      )}
      <RelatedTasks title={t("upstream")} run={ids} filter={{ taskId: { in: upstream } }} />
      <RelatedTasks title={t("downstream")} run={ids} filter={{ taskId: { in: downstream } }} />
    </SimpleGrid>
  );
}
