import { Badge, Text } from "@mantine/core";
import { AlarmClock, FileWarning } from "lucide-react";
import type { ReactNode } from "react";
import type { ResultOf } from "@/data/graphql.ts";
import { useStateName } from "@/ui/messages.ts";
import { Panel } from "@/ui/panel.tsx";
import { paths } from "@/ui/paths.ts";
import { StateMark, stateOf } from "@/ui/state.tsx";
import { Duration, RelativeTime } from "@/ui/time.tsx";
import { ExpectedEnd } from "../lateness/lateness.tsx";
import { useT as useLateT } from "../lateness/messages.ts";
import { useT } from "./messages.ts";
import type { Activity } from "./queries.ts";
import { Row, Rows } from "./rows.tsx";

type Props = { data: ResultOf<typeof Activity> };

function Count({ of, color }: { of: { totalCount: number } | null; color?: string }): ReactNode {
  const count = of?.totalCount ?? 0;
  return (
    <Badge c={count > 0 ? color : "dimmed"} fw={600}>
      {count.toLocaleString("en")}
    </Badge>
  );
}

function ErrorText({ text }: { text: string | null }): ReactNode {
  return (
    <Text size="xs" ff="monospace" c="var(--mantine-color-text)" lineClamp={2}>
      {text}
    </Text>
  );
}

/** Each leads to the log of the try that failed first, which is the likeliest cause. */
export function FailedRuns({ data: { failed } }: Props): ReactNode {
  const t = useT();
  return (
    <Panel title={t("failed")} aside={<Count of={failed} color="red" />}>
      <Rows of={failed} none={t("noneFailed")} allAt={`${paths.runs}?state=failed`}>
        {(run) => {
          const {
            nodes: [task],
            totalCount,
          } = run.taskInstances;
          const notes = [
            run.runId,
            totalCount > 1 && t("moreTasks", { count: totalCount - 1 }),
            run.dag?.runs.nodes[0]?.state === "success" && t("recovered"),
          ];
          return (
            <Row
              mark={<StateMark state="failed" />}
              title={run.dagId}
              part={task && task.taskId + (task.mapIndex < 0 ? "" : ` [${task.mapIndex}]`)}
              href={task ? paths.task(task, task.tryNumber) : paths.run(run)}
              aside={<RelativeTime value={run.endDate} />}
            >
              <ErrorText text={run.error ?? task?.error ?? null} />
              {notes.filter(Boolean).join(" · ")}
            </Row>
          );
        }}
      </Rows>
    </Panel>
  );
}

export function ImportErrors({ data: { importErrors } }: Props): ReactNode {
  const t = useT();
  if (!importErrors?.totalCount) return null;
  return (
    <Panel title={t("importErrors")} aside={<Count of={importErrors} color="red" />}>
      <Rows of={importErrors}>
        {({ filename, sourceFilename, line, message }) => {
          const source = sourceFilename ?? filename;
          const place = line === null ? source : `${source}:${line}`;
          return (
            <Row
              mark={<FileWarning size={18} color="var(--state-failed)" />}
              title={place}
              aside={source !== filename && filename}
            >
              <Text size="xs" ff="monospace" c="var(--mantine-color-text)" style={{ whiteSpace: "pre-wrap" }}>
                {message.replace(`${place}: `, "")}
              </Text>
            </Row>
          );
        }}
      </Rows>
    </Panel>
  );
}

/** Runs with an alarm, open ones first, and then tasks that missed their SLA. */
export function Late({ data: { late, lateRuns } }: Props): ReactNode {
  const t = useT();
  const lateT = useLateT();
  const totalCount = (late?.totalCount ?? 0) + (lateRuns?.totalCount ?? 0);
  return (
    <Panel title={t("late")} aside={<Count of={{ totalCount }} color="var(--warning)" />}>
      <Rows of={lateRuns}>
        {(alarm) => (
          <Row
            mark={<AlarmClock size={18} color={alarm.isOpen ? "var(--warning)" : "var(--state-none)"} />}
            title={alarm.dagId}
            part={lateT("kind", { kind: alarm.kind })}
            href={alarm.hasRun ? paths.run(alarm) : `${paths.dag(alarm.dagId)}?tab=plan`}
            aside={
              <>
                {t("due")} <RelativeTime value={alarm.deadline} />
              </>
            }
          >
            {alarm.runId} · {lateT("outcome", { outcome: alarm.outcome ?? "open" })}
          </Row>
        )}
      </Rows>
      <Rows of={late} none={totalCount === 0 ? t("noneLate") : undefined}>
        {(miss) => (
          <Row
            mark={<StateMark state={miss.run?.state ?? null} />}
            title={miss.dagId}
            part={miss.taskId}
            href={paths.run(miss)}
            aside={
              <>
                {t("due")} <RelativeTime value={miss.deadline} />
              </>
            }
          />
        )}
      </Rows>
    </Panel>
  );
}

export function RunningRuns({ data: { running } }: Props): ReactNode {
  const t = useT();
  return (
    <Panel title={t("running")} aside={<Count of={running} />}>
      <Rows of={running} none={t("noneRunning")} allAt={`${paths.runs}?state=running`}>
        {(run) => (
          <Row
            mark={<StateMark state="running" />}
            title={run.dagId}
            part={[...new Set(run.taskInstances.nodes.map((task) => task.taskId))].join(", ")}
            href={paths.run(run)}
            aside={<Duration seconds={null} since={run.startDate} />}
          >
            {run.expectedEnd && <ExpectedEnd value={run.expectedEnd} />}
          </Row>
        )}
      </Rows>
    </Panel>
  );
}

export function WaitingRuns({ data: { waiting } }: Props): ReactNode {
  const t = useT();
  const stateName = useStateName();
  return (
    <Panel title={t("waiting")} aside={<Count of={waiting} />}>
      <Rows of={waiting} none={t("noneWaiting")}>
        {(run) => {
          const [task] = run.taskInstances.nodes;
          const state = task?.state ?? "queued";
          return (
            <Row
              mark={<StateMark state={state} />}
              title={run.dagId}
              part={task?.taskId}
              href={task ? paths.task(task) : paths.run(run)}
              aside={run.dag?.isPaused ? t("paused") : stateName(stateOf(state))}
            />
          );
        }}
      </Rows>
    </Panel>
  );
}
