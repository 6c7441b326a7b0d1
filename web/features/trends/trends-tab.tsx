import { Select, Stack } from "@mantine/core";
import { useQueryState } from "nuqs";
import { type ReactNode, useState } from "react";
import { graphql } from "@/data/graphql.ts";
import { useQuery } from "@/data/query.ts";
import { Loaded } from "@/ui/feedback.tsx";
import { Panel } from "@/ui/panel.tsx";
import { paths } from "@/ui/paths.ts";
import { useStructure, type VersionIds } from "../task-tree/structure.ts";
import { DurationChart, type Sample } from "./duration-chart.tsx";
import { useT } from "./messages.ts";

const RunDurations = graphql(`
  query RunDurations($dagId: String!) {
    dagRuns(filter: { dagId: { equalTo: $dagId }, duration: { isNull: false } }, first: 100) {
      nodes {
        runId
        logicalDate
        state
        duration
      }
    }
    latest: dagRuns(filter: { dagId: { equalTo: $dagId }, duration: { isNull: false } }, first: 1) {
      nodes {
        taskInstances(filter: { duration: { isNull: false } }, orderBy: DURATION_DESC, first: 1) {
          nodes {
            taskId
          }
        }
      }
    }
  }
`);

const TaskDurations = graphql(`
  query TaskDurations($dagId: String!, $task: TaskInstanceFilter!) {
    dagRuns(filter: { dagId: { equalTo: $dagId } }, first: 100) {
      nodes {
        runId
        logicalDate
        taskInstances(filter: $task, orderBy: DURATION_DESC, first: 1) {
          nodes {
            taskId
            mapIndex
            state
            duration
          }
        }
      }
    }
  }
`);

export function TrendsTab({ dagId, dagVersion }: VersionIds): ReactNode {
  const t = useT();
  const query = useQuery(RunDurations, { dagId });
  return (
    <Loaded query={query}>
      {({ dagRuns, latest }) => {
        const samples = (dagRuns?.nodes ?? [])
          .toReversed()
          .map((run): Sample => ({ ...run, seconds: run.duration ?? 0, href: paths.run({ dagId, ...run }) }));
        const slowest = latest?.nodes[0]?.taskInstances.nodes[0]?.taskId;
        return (
          <Stack>
            <Panel title={t("runs")}>
              <DurationChart label={t("runs")} samples={samples} />
            </Panel>
            {samples.length > 0 && <TaskTrend dagId={dagId} dagVersion={dagVersion} slowest={slowest} />}
          </Stack>
        );
      }}
    </Loaded>
  );
}

/** It starts with the latest run's slowest task. A mapped task counts as its slowest item. */
function TaskTrend({ dagId, dagVersion, slowest }: VersionIds & { slowest?: string }): ReactNode {
  const t = useT();
  const [chosen, choose] = useQueryState("task");
  const [initial] = useState(slowest);
  const taskIds = useStructure({ dagId, dagVersion }).data?.tasks.map((task) => task.taskId) ?? [];
  const taskId = chosen ?? initial ?? taskIds[0] ?? "";
  const task = { taskId: { equalTo: taskId }, duration: { isNull: false } };
  const query = useQuery(TaskDurations, { dagId, task });
  const picker = (
    <Select
      size="xs"
      searchable
      limit={100}
      allowDeselect={false}
      aria-label={t("task")}
      data={[...new Set([...taskIds, taskId])]}
      value={taskId}
      onChange={(id) => void choose(id)}
    />
  );
  return (
    <Panel title={t("tasks")} aside={picker}>
      <Loaded query={query}>
        {({ dagRuns }) => {
          const samples = (dagRuns?.nodes ?? [])
            .toReversed()
            .flatMap(({ runId, logicalDate, taskInstances }) =>
              taskInstances.nodes.map((instance): Sample => ({
                runId,
                logicalDate,
                state: instance.state,
                seconds: instance.duration ?? 0,
                href: paths.task({ dagId, runId, ...instance }),
              })),
            );
          return <DurationChart label={t("tasks")} samples={samples} />;
        }}
      </Loaded>
    </Panel>
  );
}
