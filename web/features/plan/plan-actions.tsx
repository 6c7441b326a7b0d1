import { Menu, Radio, Stack, TextInput } from "@mantine/core";
import { CalendarOff, MoveRight, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql } from "@/data/graphql.ts";
import { useMutation } from "@/data/mutation.ts";
import { useCan } from "@/data/session.ts";
import { ConfirmDialog } from "@/ui/confirm-dialog.tsx";
import { usePreferences } from "@/ui/preferences.tsx";
import { ActionMenu } from "../actions/action-menu.tsx";
import { runIdsOf } from "../actions/operations.ts";
import { useFields } from "../admin/fields.ts";
import { useT as useHoldT } from "../holds/messages.ts";
import { readMoment, textOf } from "../trigger/params.ts";
import { useT } from "./messages.ts";
import type { PlannedRun } from "./planned-run.tsx";

const SkipRun = graphql(`
  mutation SkipRun($dagId: String!, $runId: String!, $reason: String) {
    skipRun(dagId: $dagId, runId: $runId, reason: $reason) {
      runId
    }
  }
`);

const MoveRun = graphql(`
  mutation MoveRun($dagId: String!, $runId: String!, $runAt: String!, $reason: String) {
    moveRun(dagId: $dagId, runId: $runId, runAt: $runAt, reason: $reason) {
      runId
    }
  }
`);

const RestoreRun = graphql(`
  mutation RestoreRun($dagId: String!, $runId: String!) {
    restoreRun(dagId: $dagId, runId: $runId) {
      runId
    }
  }
`);

/** What the user may do to an upcoming run. Its children are further items of the menu. */
export function PlanActions({ run, children }: { run: PlannedRun; children?: ReactNode }): ReactNode {
  const t = useT();
  const can = useCan();
  const [dialog, setDialog] = useState<"skip" | "move">();
  const restore = useMutation(RestoreRun);
  if (!can("operate_dags", run.dagId)) return null;
  const onClose = (): void => setDialog(undefined);
  return (
    <>
      <ActionMenu name={run.runId} isCompact>
        <Menu.Item leftSection={<MoveRight size={14} />} onClick={() => setDialog("move")}>
          {t("move")}
        </Menu.Item>
        {run.state !== "skipped" && (
          <Menu.Item leftSection={<CalendarOff size={14} />} onClick={() => setDialog("skip")}>
            {t("skip")}
          </Menu.Item>
        )}
        {run.state !== "planned" && (
          <Menu.Item leftSection={<Undo2 size={14} />} onClick={() => restore.mutate(runIdsOf(run))}>
            {t("restore")}
          </Menu.Item>
        )}
        {children}
      </ActionMenu>
      {dialog === "skip" && <SkipDialog run={run} onClose={onClose} />}
      {dialog === "move" && <MoveDialog run={run} onClose={onClose} />}
    </>
  );
}

interface DialogProps {
  run: PlannedRun;
  onClose: () => void;
}

function SkipDialog({ run, onClose }: DialogProps): ReactNode {
  const t = useT();
  const holdT = useHoldT();
  const { values, text } = useFields({ reason: "" });
  const { mutateAsync } = useMutation(SkipRun);
  return (
    <ConfirmDialog
      title={t("skip")}
      confirmLabel={t("skip")}
      onConfirm={() => mutateAsync({ ...runIdsOf(run), ...values })}
      onClose={onClose}
    >
      <Stack gap="sm" style={{ overflowWrap: "anywhere" }}>
        {t("skipAbout", { runId: run.runId })}
        <TextInput
          label={holdT("reason")}
          description={holdT("reasonHint")}
          data-autofocus
          {...text("reason")}
        />
      </Stack>
    </ConfirmDialog>
  );
}

function MoveDialog({ run, onClose }: DialogProps): ReactNode {
  const t = useT();
  const holdT = useHoldT();
  const { zone } = usePreferences();
  const { values, text, set } = useFields({
    when: "later",
    time: textOf("date-time", run.runAt, zone),
    reason: "",
  });
  const { mutateAsync } = useMutation(MoveRun);
  const runAt = values.when === "now" ? "now" : (readMoment(values.time, zone).value as string | undefined);
  return (
    <ConfirmDialog
      title={t("move")}
      confirmLabel={t("moveVerb")}
      isDisabled={!runAt}
      onConfirm={() => mutateAsync({ ...runIdsOf(run), runAt: runAt!, reason: values.reason })}
      onClose={onClose}
    >
      <Stack gap="sm" style={{ overflowWrap: "anywhere" }}>
        {t("moveAbout", { runId: run.runId })}
        <Radio.Group label={t("starts")} value={values.when} onChange={(when) => set({ when })}>
          <Radio mt={6} value="now" label={t("now")} />
          <Radio mt={6} value="later" label={t("atTime")} />
        </Radio.Group>
        <TextInput
          type="datetime-local"
          label={t("newStart")}
          description={t("inZone", { zone })}
          disabled={values.when === "now"}
          data-autofocus
          maw={240}
          {...text("time")}
        />
        <TextInput label={holdT("reason")} description={holdT("reasonHint")} {...text("reason")} />
      </Stack>
    </ConfirmDialog>
  );
}
