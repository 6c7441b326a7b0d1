import { Button, Group, Menu } from "@mantine/core";
import { Eraser, RotateCw, StickyNote } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useAction } from "@/data/mutation.ts";
import { useCan } from "@/data/session.ts";
import { showSuccess } from "@/ui/feedback.tsx";
import type { InstanceIds } from "@/ui/paths.ts";
import { HoldDialog } from "../holds/hold-dialog.tsx";
import { HoldItems } from "../holds/hold-items.tsx";
import type { HoldAction } from "../holds/query.ts";
import { ActionMenu, MarkItem } from "./action-menu.tsx";
import { ClearDialog } from "./clear-dialog.tsx";
import { MarkTaskDialog } from "./mark-task-dialog.tsx";
import { useT } from "./messages.ts";
import { NoteDialog } from "./note.tsx";
import { hasEnded, type MarkState, nameOf } from "./operations.ts";
import { rerunFailed } from "./rerun.ts";

interface Props {
  /**
   * With a map index of -1, a mapped task stands for all its items. Leave `note` out for that, or wherever the note
   * isn't loaded, and it can't be edited.
   */
  instance: InstanceIds & { state: string | null; note?: string | null };
  /** Only a menu, for a table's row. */
  isCompact?: boolean;
  /** The DAG has changed since the run began, perhaps to fix this very failure. */
  hasNewerCode?: boolean;
  onCleared?: () => void;
}

/** What the user may do to a task instance. One that failed is rerun with a single click. */
export function TaskActions({ instance, isCompact, hasNewerCode, onCleared }: Props): ReactNode {
  const t = useT();
  const can = useCan();
  const [dialog, setDialog] = useState<"clear" | "note" | MarkState>();
  const [hold, setHold] = useState<HoldAction>();
  const isOver = hasEnded(instance.state);
  const name = nameOf(instance);
  const rerun = useAction(async (useLatestVersion: boolean) => {
    await rerunFailed(instance, useLatestVersion);
    showSuccess(t("rerunning", { name }));
    onCleared?.();
  });
  if (!can("operate_dags", instance.dagId)) return null;
  const onClose = (): void => setDialog(undefined);

  return (
    <Group gap="xs">
      {!isCompact && instance.state === "failed" && (
        <>
          <Button
            leftSection={<RotateCw size={14} />}
            title={t("rerunHint")}
            disabled={rerun.isPending}
            onClick={() => rerun.mutate(false)}
          >
            {t("rerun")}
          </Button>
          {hasNewerCode && (
            <Button variant="default" disabled={rerun.isPending} onClick={() => rerun.mutate(true)}>
              {t("rerunLatest")}
            </Button>
          )}
        </>
      )}
      {!isCompact && (
        <Button variant="default" leftSection={<Eraser size={14} />} onClick={() => setDialog("clear")}>
          {t("clear")}
        </Button>
      )}
      <ActionMenu name={name} isCompact={isCompact}>
        {isCompact && (
          <Menu.Item leftSection={<Eraser size={14} />} onClick={() => setDialog("clear")}>
            {t("clear")}
          </Menu.Item>
        )}
        {(["success", "failed", "skipped"] as const).map((state) => (
          <MarkItem key={state} state={state} onClick={() => setDialog(state)} />
        ))}
        {instance.note !== undefined && (
          <Menu.Item leftSection={<StickyNote size={14} />} onClick={() => setDialog("note")}>
            {t(instance.note ? "editNote" : "addNote")}
          </Menu.Item>
        )}
        <Menu.Divider />
        <HoldItems ids={instance} hasEnded={isOver} onChoose={setHold} />
      </ActionMenu>
      {hold && (
        <HoldDialog
          action={hold}
          dagId={instance.dagId}
          runId={isOver ? null : instance.runId}
          task={instance.taskId}
          onClose={() => setHold(undefined)}
        />
      )}
      {dialog === "clear" ? (
        <ClearDialog target={instance} onCleared={onCleared} onClose={onClose} />
      ) : dialog === "note" ? (
        <NoteDialog target={instance} onClose={onClose} />
      ) : (
        dialog && <MarkTaskDialog target={instance} state={dialog} onClose={onClose} />
      )}
    </Group>
  );
}
