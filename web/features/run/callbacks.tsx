import { Accordion, Group, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { graphql } from "@/data/graphql.ts";
import { useQuery } from "@/data/query.ts";
import { Loaded } from "@/ui/feedback.tsx";
import { CodeBlock } from "@/ui/json-view.tsx";
import { Panel } from "@/ui/panel.tsx";
import type { InstanceIds, RunIds } from "@/ui/paths.ts";
import { StateBadge } from "@/ui/state.tsx";
import { Time } from "@/ui/time.tsx";
import { nameOf } from "../actions/operations.ts";
import { useT } from "./messages.ts";

const RunCallbacks = graphql(`
  query RunCallbacks($dagId: String!, $runId: String!, $taskId: String, $mapIndex: Int) {
    callbacks(
      filter: {
        dagId: { equalTo: $dagId }
        runId: { equalTo: $runId }
        taskId: { equalTo: $taskId }
        mapIndex: { equalTo: $mapIndex }
      }
      first: 100
    ) {
      totalCount
      nodes {
        callbackId
        taskId
        mapIndex
        event
        state
        tries
        error
        queuedAt
      }
    }
  }
`);
const CallbackLog = graphql(`
  query CallbackLog($callbackId: BigInt!) {
    callback(callbackId: $callbackId) {
      logs(last: 1000) {
        nodes {
          line
        }
      }
    }
  }
`);

/** Those of a run, or of one of its task instances. */
export function Callbacks({ dagId, runId, taskId, mapIndex }: RunIds & Partial<InstanceIds>): ReactNode {
  const t = useT();
  const query = useQuery(RunCallbacks, { dagId, runId, taskId, mapIndex });
  const [open, setOpen] = useState<string | null>(null);
  return (
    <Panel title={t("callbacks")}>
      <Loaded query={query}>
        {({ callbacks }) =>
          callbacks?.nodes.length ? (
            <Accordion
              value={open}
              onChange={setOpen}
              styles={{ item: { borderColor: "var(--line)" } }}
              mb={-1}
            >
              {callbacks.nodes.map((callback) => (
                <Accordion.Item key={callback.callbackId} value={callback.callbackId}>
                  <Accordion.Control fz="sm">
                    <Group component="span" gap="4px 12px" pr="sm">
                      <StateBadge state={callback.state} />
                      <b>{callback.taskId === null ? dagId : nameOf(callback)}</b>
                      {t("event", { event: callback.event })}
                      <Text span c="dimmed" ml="auto">
                        {t("triesMade", { count: callback.tries })} · <Time value={callback.queuedAt} />
                      </Text>
                    </Group>
                  </Accordion.Control>
                  <Accordion.Panel>
                    {open === callback.callbackId && <Output {...callback} />}
                  </Accordion.Panel>
                </Accordion.Item>
              ))}
              {callbacks.totalCount > callbacks.nodes.length && (
                <Text c="dimmed" p="md">
                  {t("more", { count: callbacks.totalCount - callbacks.nodes.length })}
                </Text>
              )}
            </Accordion>
          ) : (
            <Text c="dimmed" p="md">
              {t("noCallbacks")}
            </Text>
          )
        }
      </Loaded>
    </Panel>
  );
}

function Output({ callbackId, error }: { callbackId: string; error: string | null }): ReactNode {
  const t = useT();
  const query = useQuery(CallbackLog, { callbackId });
  return (
    <Loaded query={query}>
      {({ callback }) => {
        const text = callback?.logs.nodes.map(({ line }) => line).join("\n");
        return (
          <>
            {error && (
              <Text c="red" mb="xs" style={{ overflowWrap: "anywhere" }}>
                {error}
              </Text>
            )}
            {text ? <CodeBlock text={text} /> : <Text c="dimmed">{t("noOutput")}</Text>}
          </>
        );
      }}
    </Loaded>
  );
}
