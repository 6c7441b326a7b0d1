import { Anchor, Group, Paper, Select, Tabs, Text } from "@mantine/core";
import { parseAsStringLiteral, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useQuery } from "@/data/query.ts";
import { EmptyState, Loaded } from "@/ui/feedback.tsx";
import { Problem } from "@/ui/notice.tsx";
import type { InstanceIds } from "@/ui/paths.ts";
import { StateBadge, stateIcons, StateMark, stateOf } from "@/ui/state.tsx";
import { Duration, Time } from "@/ui/time.tsx";
import { Note } from "../actions/note.tsx";
import { TaskActions } from "../actions/task-actions.tsx";
import { RequestPanel } from "../approvals/request-panel.tsx";
import { logParameters, LogView } from "../logs/log-view.tsx";
import { Callbacks } from "../run/callbacks.tsx";
import { isWaiting } from "../waiting/query.ts";
import { WhyNotice } from "../waiting/why.tsx";
import { Details } from "./details.tsx";
import { useT } from "./messages.ts";
import { Definition, hasNewerCode, type Instance, type Run, type Task, type Try } from "./query.ts";
import { RelatedTasks } from "./related-tasks.tsx";
import { TaskDocs } from "./task-docs.tsx";
import { TaskHeader } from "./task-header.tsx";
import classes from "./task.module.css";
import { RenderedFields, Xcoms } from "./values.tsx";

const tabs = ["log", "fields", "xcoms", "details", "docs", "callbacks"] as const;
type Tab = (typeof tabs)[number];
const parameters = { ...logParameters, tab: parseAsStringLiteral(tabs).withDefault("log") };

interface Props {
  ids: InstanceIds;
  run: Run;
  instance: Instance;
}

export function InstanceView({ ids, run, instance }: Props): ReactNode {
  const t = useT();
  const [address, setAddress] = useQueryStates(parameters);
  const tries = instance.tries.nodes;
  const [latest] = tries;
  const attempt = tries.find(({ tryNumber }) => tryNumber === address.try_number) ?? latest;
  const isEarlier = attempt !== latest;
  // After a clear, the last request belongs to an earlier try.
  const approval = instance.approvals.nodes.find(
    ({ tryNumber, state }) =>
      tryNumber === attempt?.tryNumber && (isEarlier || state === "pending" || !isWaiting(instance.state)),
  );
  const definition = useQuery(
    Definition,
    { dagId: ids.dagId, taskId: ids.taskId, dagVersion: (isEarlier ? attempt : run)?.dagVersion ?? 0 },
    { refreshMs: false },
  );
  const task = definition.data?.task;
  const offered = tabs.filter(
    (name) =>
      (name !== "docs" || Object.keys(task?.docs ?? {}).length > 0) &&
      (name !== "callbacks" || run.callbacks.nodes.length > 0),
  );
  const tab = offered.includes(address.tab) ? address.tab : "log";
  /** With no try in the address, the page follows each new one. */
  const showTry = (tryNumber: number | null): void => void setAddress({ try_number: tryNumber, line: null });

  const panels: Record<Tab, ReactNode> = {
    log: attempt ? (
      <LogView key={attempt.tryNumber} ids={ids} attempt={attempt} />
    ) : (
      <NoTry ids={ids} state={instance.state} task={task} />
    ),
    fields: <RenderedFields ids={ids} attempt={attempt} />,
    xcoms: <Xcoms key={`${instance.tryNumber} ${instance.state}`} ids={ids} state={instance.state} />,
    details: (
      <Loaded query={definition}>
        {(data) => <Details ids={ids} run={run} timing={attempt ?? instance} task={data.task} />}
      </Loaded>
    ),
    docs: <TaskDocs docs={task?.docs} />,
    callbacks: <Callbacks {...ids} />,
  };

  return (
    <div className={classes.page}>
      <TaskHeader
        ids={ids}
        badge={<StateBadge state={instance.state} />}
        description={<Summary instance={instance} />}
        actions={
          <TaskActions
            instance={{ ...ids, state: instance.state, note: instance.note }}
            hasNewerCode={hasNewerCode(run)}
            onCleared={() => showTry(null)}
          />
        }
      />
      <Failure instance={instance} attempt={attempt} isEarlier={isEarlier} />
      {isWaiting(instance.state) && <WhyNotice ids={ids} />}
      {approval && <RequestPanel approval={approval} />}
      <Note text={instance.note} mb="sm" />
      <Tabs className={classes.tabs} value={tab} onChange={(next) => void setAddress({ tab: next as Tab })}>
        <Group gap="xs" align="end">
          <Tabs.List flex="1 1 320px">
            {offered.map((name) => (
              <Tabs.Tab key={name} value={name} fw={500} px="sm">
                {t(name)}
              </Tabs.Tab>
            ))}
          </Tabs.List>
          {isEarlier && (
            <Text size="xs" c="dimmed" pb={6}>
              {t("earlierTry")}{" "}
              <Anchor component="button" onClick={() => showTry(null)}>
                {t("latestTry")}
              </Anchor>
            </Text>
          )}
          {attempt && tries.length > 1 && <TryChoice tries={tries} shown={attempt} onChange={showTry} />}
        </Group>
        <Tabs.Panel value={tab} className={classes.panel}>
          {panels[tab]}
        </Tabs.Panel>
      </Tabs>
    </div>
  );
}

function Summary({ instance }: { instance: Instance }): ReactNode {
  const t = useT();
  const { operator, tryNumber, maxTries, startDate, duration, wakesAt } = instance;
  return (
    <Group gap="0 14px">
      <span>{operator}</span>
      {tryNumber > 0 && <span>{t("tryOf", { n: tryNumber, max: Math.max(tryNumber, maxTries ?? 0) })}</span>}
      {startDate && <Time value={startDate} />}
      {startDate && <Duration seconds={duration} since={startDate} />}
      {wakesAt && (
        <span>
          {t("wakes")} <Time value={wakesAt} />
        </span>
      )}
    </Group>
  );
}

/** The error of the try that is shown. A task can also fail without one, as when its input is missing. */
function Failure(props: { instance: Instance; attempt: Try | undefined; isEarlier: boolean }): ReactNode {
  const { instance, attempt, isEarlier } = props;
  const t = useT();
  const ofTry = attempt?.state === "failed" ? attempt.error : null;
  const error = (!isEarlier && instance.state === "failed" && instance.error) || ofTry;
  if (!error) return null;
  return (
    <Problem
      label={t("error")}
      title={attempt && error === ofTry ? t("tryFailed", { n: attempt.tryNumber }) : t("error")}
    >
      {/* eslint-disable-next-line jsx-a11y-x/no-noninteractive-tabindex -- Keys must be able to scroll it. */}
      <pre tabIndex={0} className={classes.error}>
        {error}
      </pre>
    </Problem>
  );
}

function TryChoice(props: { tries: Try[]; shown: Try; onChange: (tryNumber: number) => void }): ReactNode {
  const { tries, shown, onChange } = props;
  const t = useT();
  return (
    <Select
      size="xs"
      w={130}
      aria-label={t("try")}
      allowDeselect={false}
      leftSection={<StateMark state={shown.state} size={16} />}
      data={tries.map(({ tryNumber }) => ({
        value: String(tryNumber),
        label: t("tryNumber", { n: tryNumber }),
      }))}
      renderOption={({ option }) => (
        <Group gap={8}>
          <StateMark
            state={tries.find((one) => String(one.tryNumber) === option.value)?.state ?? null}
            size={16}
          />
          {option.label}
        </Group>
      )}
      value={String(shown.tryNumber)}
      onChange={(value) => onChange(Number(value))}
    />
  );
}

/** In place of a log: why there is none, and the tasks that are the reason. */
function NoTry({
  ids,
  state,
  task,
}: {
  ids: InstanceIds;
  state: string | null;
  task?: Task | null;
}): ReactNode {
  const t = useT();
  const upstream = task?.upstreamEdges.nodes.map((edge) => edge.upstreamTaskId) ?? [];
  return (
    <>
      <Paper withBorder>
        <EmptyState icon={stateIcons[stateOf(state)]} title={t("noTry", { state: stateOf(state) })} />
      </Paper>
      {state === "upstream_failed" ? (
        <RelatedTasks title={t("failedInRun")} run={ids} filter={{ state: { equalTo: "failed" } }} />
      ) : (
        <RelatedTasks title={t("upstream")} run={ids} filter={{ taskId: { in: upstream } }} />
      )}
    </>
  );
}
