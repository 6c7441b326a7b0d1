import { Group, type MantineStyleProps, Paper, Text, Textarea } from "@mantine/core";
import { StickyNote } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql } from "@/data/graphql.ts";
import { useMutation } from "@/data/mutation.ts";
import { ConfirmDialog } from "@/ui/confirm-dialog.tsx";
import type { InstanceIds, RunIds } from "@/ui/paths.ts";
import { useT } from "./messages.ts";
import { nameOf, runIdsOf } from "./operations.ts";

const SetNote = graphql(`
  mutation SetNote($dagId: String!, $runId: String!, $taskId: String, $mapIndex: Int = -1, $note: String) {
    setNote(dagId: $dagId, runId: $runId, taskId: $taskId, mapIndex: $mapIndex, note: $note) {
      runId
    }
  }
`);

interface Props {
  target: (RunIds | InstanceIds) & { note?: string | null };
  onClose: () => void;
}

export function NoteDialog({ target, onClose }: Props): ReactNode {
  const t = useT();
  const [note, setNote] = useState(target.note ?? "");
  const { mutateAsync } = useMutation(SetNote);
  const task = "taskId" in target && { taskId: target.taskId, mapIndex: target.mapIndex };
  return (
    <ConfirmDialog
      title={t("noteTitle", { name: nameOf(target) })}
      confirmLabel={t("save")}
      onConfirm={() => mutateAsync({ ...runIdsOf(target), ...task, note: note.trim() })}
      onClose={onClose}
    >
      <Textarea
        data-autofocus
        label={t("note")}
        description={t("noteHint")}
        rows={6}
        resize="vertical"
        value={note}
        onChange={(event) => setNote(event.currentTarget.value)}
      />
    </ConfirmDialog>
  );
}

/** A run's or a task instance's note, if it has one. */
export function Note({ text, ...spacing }: { text: string | null } & MantineStyleProps): ReactNode {
  const t = useT();
  if (!text) return null;
  return (
    <Paper role="note" aria-label={t("note")} withBorder px="sm" py={8} {...spacing}>
      <Group gap="xs" wrap="nowrap" align="start">
        <StickyNote size={16} color="var(--mantine-color-dimmed)" style={{ marginTop: 2 }} />
        <Text style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>{text}</Text>
      </Group>
    </Paper>
  );
}
