import { Group, Paper, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { graphql } from "@/data/graphql.ts";
import { useQuery } from "@/data/query.ts";
import { Loaded } from "@/ui/feedback.tsx";
import { StateMark } from "@/ui/state.tsx";
import { formatTime } from "@/ui/time.tsx";
import { useT } from "./messages.ts";

const DryRun = graphql(`
  query DryRun($backfillId: Int!) {
    backfill(backfillId: $backfillId) {
      state
      error
      total
      pending
      intervals(first: 200) {
        nodes {
          logicalDate
          action
          state
        }
      }
    }
  }
`);

/** What a dry run found. Dates are in the DAG's zone, as its bounds were typed. */
export function Preview({ backfillId, zone }: { backfillId: number; zone: string }): ReactNode {
  const t = useT();
  const query = useQuery(DryRun, { backfillId });
  return (
    <Paper withBorder mah="30vh" p="sm" tabIndex={0} style={{ overflow: "auto" }}>
      <Loaded query={query}>
        {({ backfill }) => {
          if (!backfill || backfill.state === "planning") return <Text role="status">{t("planning")}</Text>;
          const { error, total, pending, intervals } = backfill;
          return (
            <Stack gap={4}>
              <Text role="status" fw={600} c={error ? "red" : undefined}>
                {error ?? t("outcome", { total, pending })}
              </Text>
              {intervals.nodes.map(({ logicalDate, action, state }) => (
                <Group key={logicalDate} gap="xs" wrap="nowrap">
                  <span className="figures">{formatTime(logicalDate, zone)}</span>
                  {state && <StateMark state={state} size={16} />}
                  <Text ml="auto" c={action === "create" || action === "rerun" ? undefined : "dimmed"}>
                    {t("action", { action: action ?? "" })}
                  </Text>
                </Group>
              ))}
              {total > intervals.nodes.length && (
                <Text c="dimmed">{t("more", { count: total - intervals.nodes.length })}</Text>
              )}
            </Stack>
          );
        }}
      </Loaded>
    </Paper>
  );
}
