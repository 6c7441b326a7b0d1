import { Group, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { graphql } from "@/data/graphql.ts";
import { useQuery } from "@/data/query.ts";
import { Loaded } from "@/ui/feedback.tsx";
import { CodeBlock } from "@/ui/json-view.tsx";
import { Panel } from "@/ui/panel.tsx";
import type { InstanceIds } from "@/ui/paths.ts";
import { StateBadge } from "@/ui/state.tsx";
import { Time } from "@/ui/time.tsx";
import { plainText } from "../logs/text.ts";
import { useT } from "./messages.ts";

const TaskCallbacks = graphql(`
  query TaskCallbacks($dagId: String!, $runId: String!, $taskId: String!, $mapIndex: Int!) {
    dagRun(dagId: $dagId, runId: $runId) {
      callbacks(
        first: 50
        orderBy: CALLBACK_ID_DESC
        filter: { taskId: { equalTo: $taskId }, mapIndex: { equalTo: $mapIndex } }
      ) {
        nodes {
          callbackId
          event
          taskTryNumber
          state
          error
          queuedAt
          logs(last: 200) {
            pageInfo {
              hasPreviousPage
            }
            nodes {
              line
            }
          }
        }
      }
    }
  }
`);

/** The task's callbacks, newest first, each with the end of what it printed. */
export function Callbacks({ ids }: { ids: InstanceIds }): ReactNode {
  const t = useT();
  return (
    <Loaded query={useQuery(TaskCallbacks, ids)}>
      {({ dagRun }) =>
        dagRun?.callbacks.nodes.map(({ callbackId, event, taskTryNumber, state, error, queuedAt, logs }) => {
          const lines = logs.nodes.map(({ line }) => plainText(line));
          return (
            <Panel
              key={callbackId}
              title={t("callbackName", { event, n: taskTryNumber ?? 0 })}
              aside={
                <Group gap="sm" c="dimmed">
                  <Time value={queuedAt} />
                  <StateBadge state={state} />
                </Group>
              }
            >
              {(error || lines.length > 0) && (
                <Stack gap="xs" p="md">
                  {error && (
                    <Text c="red" style={{ overflowWrap: "anywhere" }}>
                      {error}
                    </Text>
                  )}
                  {lines.length > 0 && (
                    <CodeBlock text={(logs.pageInfo.hasPreviousPage ? "…\n" : "") + lines.join("\n")} />
                  )}
                </Stack>
              )}
            </Panel>
          );
        })
      }
    </Loaded>
  );
}
