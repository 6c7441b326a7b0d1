import { Button, Group, Table, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useCan } from "@/data/session.ts";
import { Loaded } from "@/ui/feedback.tsx";
import { Panel } from "@/ui/panel.tsx";
import { RelativeTime } from "@/ui/time.tsx";
import { Name, Tag } from "../admin/cells.tsx";
import type { HoldDraft } from "./hold-dialog.tsx";
import { holdActions, holdIcons } from "./marks.ts";
import { useT } from "./messages.ts";
import { type Hold, useHolds } from "./query.ts";
import { ReleaseButton } from "./release.tsx";

export function HoldTag({ hold, isNamed }: { hold: Hold; isNamed?: boolean }): ReactNode {
  const t = useT();
  const { action, outcome, taskId } = hold;
  const words = [t("mark", { action }), outcome === "success" && t("asSuccess")].filter(Boolean).join(" · ");
  const isStopped = action === "hold" || action === "skip";
  return (
    <Tag icon={isStopped ? holdIcons[action] : undefined} color={isStopped ? "var(--warning)" : undefined}>
      {isNamed ? `${words}: ${taskId}` : words}
    </Tag>
  );
}

export function HoldList({
  dagId,
  onDraft,
}: {
  dagId: string;
  onDraft: (draft: HoldDraft) => void;
}): ReactNode {
  const t = useT();
  const can = useCan();
  const query = useHolds(dagId);
  const buttons = can("operate_dags", dagId) && (
    <Group gap="xs">
      {holdActions.map((action) => (
        <Button
          key={action}
          size="compact-sm"
          variant="default"
          onClick={() => onDraft({ action, runId: null })}
        >
          {t("ofAny", { action })}
        </Button>
      ))}
    </Group>
  );
  return (
    <Panel title={t("holds")} aside={buttons}>
      <Loaded query={query}>
        {(holds) =>
          holds.length === 0 ? (
            <Text c="dimmed" px="md" py="sm">
              {t("none")}
            </Text>
          ) : (
            <Table horizontalSpacing="md">
              <Table.Tbody>
                {holds.map((hold) => (
                  <Table.Tr key={JSON.stringify([hold.runId, hold.taskId])}>
                    <Table.Td>
                      <Name name={hold.taskId} detail={hold.runId ?? t("everyRun")}>
                        <HoldTag hold={hold} />
                      </Name>
                    </Table.Td>
                    <Table.Td visibleFrom="xs" style={{ overflowWrap: "anywhere" }}>
                      {hold.reason}
                      <Text size="xs" c="dimmed">
                        {hold.username && `${hold.username} · `}
                        <RelativeTime value={hold.placedAt} />
                      </Text>
                    </Table.Td>
                    <Table.Td w={1}>{hold.action !== "pass" && <ReleaseButton hold={hold} />}</Table.Td>
                  </Table.Tr>
                ))}
              </Table.Tbody>
            </Table>
          )
        }
      </Loaded>
    </Panel>
  );
}
