import { Button, Group, type MantineStyleProps, Paper, Text } from "@mantine/core";
import { CirclePause } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "@/data/mutation.ts";
import { useCan } from "@/data/session.ts";
import { setPaused } from "../dag-controls/pause-switch.tsx";
import { useT } from "./messages.ts";

export function UnpauseButton({ dagId }: { dagId: string }): ReactNode {
  const t = useT();
  const can = useCan();
  const unpause = useAction(() => setPaused(dagId, false));
  if (!can("operate_dags", dagId)) return null;
  return (
    <Button size="compact-sm" variant="default" loading={unpause.isPending} onClick={() => unpause.mutate()}>
      {t("unpause")}
    </Button>
  );
}

/** For wherever someone expects a paused DAG's task to start. */
export function PausedNotice({ dagId, ...spacing }: { dagId: string } & MantineStyleProps): ReactNode {
  const t = useT();
  return (
    <Paper withBorder px="sm" py={8} {...spacing}>
      <Group gap="xs" wrap="nowrap">
        <CirclePause size={16} color="var(--warning)" />
        <Text flex={1}>{t("paused")}</Text>
        <UnpauseButton dagId={dagId} />
      </Group>
    </Paper>
  );
}
