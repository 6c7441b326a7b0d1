import { Button, Drawer, Group, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { useAction } from "@/data/mutation.ts";
import { showSuccess } from "@/ui/feedback.tsx";
import { useAdminT } from "./messages.ts";

export interface DrawerProps {
  title: string;
  onClose: () => void;
}

/** What a list gives its form. Without a row, the form creates one. */
export interface FormProps<Row> extends DrawerProps {
  row?: Row;
}

interface Props extends DrawerProps {
  /** If it throws, the error is shown and the form stays as it was filled in. */
  onSave: () => Promise<unknown>;
  /** What to say afterwards. */
  done?: string;
  saveLabel?: string;
  isDisabled?: boolean;
  /** For a form that has something to show once it is saved. */
  staysOpen?: boolean;
  children: ReactNode;
}

/** Open for as long as it is rendered. */
export function FormDrawer(props: Props): ReactNode {
  const { title, onClose, onSave, done, saveLabel, isDisabled, staysOpen, children } = props;
  const t = useAdminT();
  const save = useAction(onSave);

  function finish(): void {
    if (done) showSuccess(done);
    if (!staysOpen) onClose();
  }

  return (
    <Drawer
      opened
      position="right"
      size={520}
      title={title}
      onClose={onClose}
      closeOnClickOutside={false}
      overlayProps={{ backgroundOpacity: 0.3 }}
      styles={{ title: { fontWeight: 600, overflowWrap: "anywhere" } }}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate(undefined, { onSuccess: finish });
        }}
      >
        <Stack gap="sm">
          {children}
          <Group
            gap="xs"
            py="sm"
            pos="sticky"
            bottom={0}
            bg="var(--mantine-color-body)"
            style={{ zIndex: 2 }}
          >
            <Button type="submit" loading={save.isPending} disabled={isDisabled}>
              {saveLabel ?? t("save")}
            </Button>
            <Button variant="default" onClick={onClose}>
              {t("cancel")}
            </Button>
          </Group>
        </Stack>
      </form>
    </Drawer>
  );
}
