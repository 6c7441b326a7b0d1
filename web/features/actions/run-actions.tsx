import { Button, Group, Menu } from "@mantine/core";
import { CircleStop, Eraser, Play, StickyNote, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useCan } from "@/data/session.ts";
import { Link } from "@/ui/link.tsx";
import { paths, type RunIds } from "@/ui/paths.ts";
import { ActionMenu, MarkItem } from "./action-menu.tsx";
import { ClearDialog } from "./clear-dialog.tsx";
import { EndRunDialog, type RunEnding } from "./end-run-dialog.tsx";
import { useT } from "./messages.ts";
import { NoteDialog } from "./note.tsx";
import { hasRunEnded, runIdsOf } from "./operations.ts";

interface Props {
  /** Leave `note` out where it isn't loaded, and it can't be edited. */
  run: RunIds & { state: string; note?: string | null };
  /** Only a menu, for a table's row. */
  isCompact?: boolean;
  /** For a page that can't outlive the run. */
  onDeleted?: () => void;
}

/** What the user may do to a run. */
export function RunActions({ run, isCompact, onDeleted }: Props): ReactNode {
  const t = useT();
  const can = useCan();
  const [dialog, setDialog] = useState<"clear" | "note" | RunEnding>();
  const mayOperate = can("operate_dags", run.dagId);
  const mayTrigger = can("trigger_dags", run.dagId);
  const mayDelete = can("delete_dags", run.dagId) && run.state !== "running";
  if (!mayOperate && !mayTrigger && !mayDelete) return null;
  const ids = runIdsOf(run);
  const onClose = (): void => setDialog(undefined);

  const main = [
    { name: "clear" as const, label: t("clear"), Icon: Eraser },
    ...(hasRunEnded(run) ? [] : [{ name: "cancel" as const, label: t("cancelRun"), Icon: CircleStop }]),
  ].map(({ name, label, Icon }) => {
    const props = { leftSection: <Icon size={14} />, onClick: () => setDialog(name), children: label };
    return isCompact ? (
      <Menu.Item key={name} {...props} />
    ) : (
      <Button key={name} variant="default" {...props} />
    );
  });

  return (
    <Group gap="xs">
      {mayOperate && !isCompact && main}
      <ActionMenu name={run.runId} isCompact={isCompact}>
        {mayOperate && isCompact && main}
        {mayTrigger && (
          <Menu.Item
            component={Link}
            href={`${paths.trigger(run.dagId)}?from_run=${encodeURIComponent(run.runId)}`}
            leftSection={<Play size={14} />}
          >
            {t("runAgain")}
          </Menu.Item>
        )}
        {mayOperate &&
          (["success", "failed"] as const)
            .filter((state) => state !== run.state)
            .map((state) => <MarkItem key={state} state={state} onClick={() => setDialog(state)} />)}
        {mayOperate && run.note !== undefined && (
          <Menu.Item leftSection={<StickyNote size={14} />} onClick={() => setDialog("note")}>
            {t(run.note ? "editNote" : "addNote")}
          </Menu.Item>
        )}
        {mayDelete && (
          <Menu.Item c="red" leftSection={<Trash2 size={14} />} onClick={() => setDialog("delete")}>
            {t("delete")}
          </Menu.Item>
        )}
      </ActionMenu>
      {dialog === "clear" ? (
        <ClearDialog target={ids} onClose={onClose} />
      ) : dialog === "note" ? (
        <NoteDialog target={{ ...ids, note: run.note }} onClose={onClose} />
      ) : (
        dialog && (
          <EndRunDialog
            run={ids}
            ending={dialog}
            onDone={dialog === "delete" ? onDeleted : undefined}
            onClose={onClose}
          />
        )
      )}
    </Group>
  );
}
