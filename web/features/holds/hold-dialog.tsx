import { Radio, Select, Stack, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { graphql } from "@/data/graphql.ts";
import { useAction } from "@/data/mutation.ts";
import { useQuery } from "@/data/query.ts";
import { request } from "@/data/request.ts";
import { ConfirmDialog } from "@/ui/confirm-dialog.tsx";
import { showSuccess } from "@/ui/feedback.tsx";
import { useT } from "./messages.ts";
import type { HoldAction } from "./query.ts";

const HoldTask = graphql(`
  mutation HoldTask($dagId: String!, $runId: String, $taskId: String!, $reason: String) {
    holdTask(dagId: $dagId, runId: $runId, taskId: $taskId, reason: $reason)
  }
`);

const SkipTask = graphql(`
  mutation SkipTask($dagId: String!, $runId: String, $taskId: String!, $reason: String, $outcome: String!) {
    skipTask(dagId: $dagId, runId: $runId, taskId: $taskId, reason: $reason, outcome: $outcome)
  }
`);

const OpenRuns = graphql(`
  query OpenRuns($dagId: String!) {
    live: dagRuns(filter: { dagId: { equalTo: $dagId }, state: { in: ["queued", "running"] } }, first: 100) {
      nodes {
        runId
      }
    }
    planned: upcomingRuns(filter: { dagId: { equalTo: $dagId } }, orderBy: RUN_AT_ASC, first: 100) {
      nodes {
        runId
      }
    }
  }
`);

/** No run has an empty id. */
const everyRun = "";

export interface HoldDraft {
  action: HoldAction;
  /** The run to start with. Null is every run. */
  runId: string | null;
}

interface Props extends HoldDraft {
  dagId: string;
  /** The task, or those to choose from. */
  task: string | string[];
  onClose: () => void;
}

export function HoldDialog({ action, dagId, runId: given, task, onClose }: Props): ReactNode {
  const t = useT();
  const isChosen = typeof task === "string";
  const [taskId, setTaskId] = useState(isChosen ? task : null);
  const [runId, setRunId] = useState(given);
  const [outcome, setOutcome] = useState("skipped");
  const [reason, setReason] = useState("");
  const open = useQuery(OpenRuns, { dagId }, { refreshMs: false }).data;
  const listed = new Set([given]);
  const groups = (["live", "planned"] as const).map((kind) => ({
    group: t(kind),
    items: (open?.[kind]?.nodes ?? [])
      .map((run) => run.runId)
      .filter((id) => !listed.has(id) && listed.add(id)),
  }));
  const place = useAction(async (name: string) => {
    const hold = { dagId, runId, taskId: name, reason };
    await (action === "hold" ? request(HoldTask, hold) : request(SkipTask, { ...hold, outcome }));
    showSuccess(t("placed", { action, name }));
  });
  return (
    <ConfirmDialog
      title={isChosen ? t("ofOne", { action, name: task }) : t("ofAny", { action })}
      confirmLabel={t("verb", { action })}
      isDisabled={taskId === null}
      onConfirm={() => place.mutateAsync(taskId!)}
      onClose={onClose}
    >
      <Stack gap="sm">
        {t("about", { action })}
        {!isChosen && (
          <Select
            label={t("task")}
            required
            searchable
            limit={200}
            data={task}
            value={taskId}
            onChange={setTaskId}
          />
        )}
        <Select
          label={t("run")}
          allowDeselect={false}
          data={[
            ...(given === null ? [] : [given]),
            { value: everyRun, label: t("untilReleased") },
            ...groups,
          ]}
          value={runId ?? everyRun}
          onChange={(id) => setRunId(id || null)}
        />
        {action === "skip" && (
          <Radio.Group label={t("outcome")} value={outcome} onChange={setOutcome}>
            <Radio mt={6} value="skipped" label={t("skipped")} />
            <Radio mt={6} value="success" label={t("success")} />
          </Radio.Group>
        )}
        <TextInput
          label={t("reason")}
          description={t("reasonHint")}
          value={reason}
          onChange={(event) => setReason(event.currentTarget.value)}
        />
      </Stack>
    </ConfirmDialog>
  );
}
