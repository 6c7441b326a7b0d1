import { ActionIcon, Group } from "@mantine/core";
import { Ban, Pause, Play } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql } from "@/data/graphql.ts";
import { useMutation } from "@/data/mutation.ts";
import { ConfirmDialog } from "@/ui/confirm-dialog.tsx";
import type { Backfill } from "./backfills-tab.tsx";
import { useT } from "./messages.ts";

const PauseBackfill = graphql(`
  mutation PauseBackfill($backfillId: Int!) {
    pauseBackfill(backfillId: $backfillId) {
      state
    }
  }
`);
const UnpauseBackfill = graphql(`
  mutation UnpauseBackfill($backfillId: Int!) {
    unpauseBackfill(backfillId: $backfillId) {
      state
    }
  }
`);
const CancelBackfill = graphql(`
  mutation CancelBackfill($backfillId: Int!) {
    cancelBackfill(backfillId: $backfillId) {
      state
    }
  }
`);

export function BackfillControls({ backfill: { backfillId, state } }: { backfill: Backfill }): ReactNode {
  const t = useT();
  const [isCancelling, setCancelling] = useState(false);
  const pause = useMutation(PauseBackfill);
  const unpause = useMutation(UnpauseBackfill);
  const cancel = useMutation(CancelBackfill);
  if (!["planning", "running", "paused"].includes(state)) return null;
  const [label, Icon, change] =
    state === "paused" ? ([t("resume"), Play, unpause] as const) : ([t("pause"), Pause, pause] as const);
  return (
    <Group gap={0} wrap="nowrap">
      <ActionIcon aria-label={label} title={label} onClick={() => change.mutate({ backfillId })}>
        <Icon size={15} />
      </ActionIcon>
      <ActionIcon aria-label={t("stop")} title={t("stop")} onClick={() => setCancelling(true)}>
        <Ban size={15} />
      </ActionIcon>
      {isCancelling && (
        <ConfirmDialog
          title={t("stopTitle", { id: String(backfillId) })}
          confirmLabel={t("stop")}
          isDestructive
          onConfirm={() => cancel.mutateAsync({ backfillId })}
          onClose={() => setCancelling(false)}
        >
          {t("stopText")}
        </ConfirmDialog>
      )}
    </Group>
  );
}
