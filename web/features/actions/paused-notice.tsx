import { Button, Group, type MantineStyleProps, Paper, Text } from "@mantine/core";
import { CirclePause } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "@/data/mutation.ts";
import { useCan } from "@/data/session.ts";
import { setPaused } from "../dag-controls/pause-switch.tsx";
import { useT } from "./messages.ts";

/** For wherever someone expects a paused DAG's task to start. */
export function PausedNotice({ dagId, ...spacing }: { dagId: string } & MantineStyleProps): ReactNode {
  const t = useT();
  const can = useCan();
  const unpause = useAction(() => setPaused(dagId, false));
  return (
    <Paper withBorder px="sm" py={8} {...spacing}>
      <Group gap="xs" wrap="nowrap">
        <CirclePause size={16} color="var(--warning)" />
        <Text flex={1}>{t("paused")}</Text>
        {can("operate_dags", dagId) && (
          <Button
            size="compact-sm"
            variant="default"
            loading={unpause.isPending}
            onClick={() => unpause.mutate()}
          >
            {t("unpause")}
          </Button>
        )}
      </Group>
    </Paper>
  );
}
