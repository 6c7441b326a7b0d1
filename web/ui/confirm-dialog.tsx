import { Button, Group, Modal, Paper, Stack, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useT } from "./messages.ts";

interface Props {
  title: string;
  /** What will happen, and any options. */
  children: ReactNode;
  /** What it will touch. */
  preview?: ReactNode;
  /** A verb, such as "Delete". */
  confirmLabel: string;
  isDestructive?: boolean;
  isDisabled?: boolean;
  /** A mutation's `mutateAsync`, which shows its own failure. The dialog then stays open. */
  onConfirm: () => Promise<unknown>;
  /** For a caller that shows the outcome in its place. */
  staysOpen?: boolean;
  onClose: () => void;
}

/** Open for as long as it is rendered. */
export function ConfirmDialog({
  title,
  children,
  preview,
  confirmLabel,
  isDestructive,
  isDisabled,
  onConfirm,
  staysOpen,
  onClose,
}: Props): ReactNode {
  const t = useT();
  const [isBusy, setBusy] = useState(false);

  function confirm(): void {
    setBusy(true);
    onConfirm().then(staysOpen ? undefined : onClose, () => setBusy(false));
  }

  return (
    <Modal opened onClose={onClose} title={title} size={preview ? "lg" : "md"}>
      <Stack>
        <Text component="div">{children}</Text>
        {preview && (
          <Paper withBorder mah="45vh" p="sm" tabIndex={0} style={{ overflow: "auto" }}>
            {preview}
          </Paper>
        )}
        <Group justify="end" gap="xs">
          <Button variant="default" onClick={onClose} data-autofocus={isDestructive || undefined}>
            {t("cancel")}
          </Button>
          <Button
            color={isDestructive ? "red" : undefined}
            loading={isBusy}
            disabled={isDisabled}
            onClick={confirm}
            data-autofocus={!isDestructive || undefined}
          >
            {confirmLabel}
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
