import { Group, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { graphql } from "@/data/graphql.ts";
import { useQuery } from "@/data/query.ts";
import { TextLink } from "@/ui/link.tsx";
import { Panel } from "@/ui/panel.tsx";
import { paths, type RunIds } from "@/ui/paths.ts";
import { StateMark } from "@/ui/state.tsx";
import { useT as useActionWords } from "../actions/messages.ts";
import { nameOf, runIdsOf } from "../actions/operations.ts";

const Related = graphql(`
  query RelatedTasks($dagId: String!, $runId: String!, $filter: TaskInstanceFilter) {
    dagRun(dagId: $dagId, runId: $runId) {
      taskInstances(first: 20, filter: $filter) {
        totalCount
        nodes {
          taskId
          mapIndex
          state
        }
      }
    }
  }
`);

interface Props {
  title: string;
  run: RunIds;
  filter: ReturnType<typeof graphql.scalar<"TaskInstanceFilter">>;
}

/** Links to some of the run's other task instances. With none, it shows nothing. */
export function RelatedTasks({ title, run, filter }: Props): ReactNode {
  const t = useActionWords();
  const found = useQuery(Related, { ...runIdsOf(run), filter }).data?.dagRun?.taskInstances;
  if (!found?.totalCount) return null;
  const more = found.totalCount - found.nodes.length;
  return (
    <Panel title={title}>
      <Stack gap={8} p="md">
        {found.nodes.map((instance) => (
          <Group key={nameOf(instance)} gap={8} wrap="nowrap">
            <StateMark state={instance.state} />
            <TextLink href={paths.task({ ...run, ...instance })}>{nameOf(instance)}</TextLink>
          </Group>
        ))}
        {more > 0 && <Text c="dimmed">{t("andMore", { count: more })}</Text>}
      </Stack>
    </Panel>
  );
}
