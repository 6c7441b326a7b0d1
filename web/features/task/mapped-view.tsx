import { Group } from "@mantine/core";
import type { ReactNode } from "react";
import { graphql } from "@/data/graphql.ts";
import { useQuery } from "@/data/query.ts";
import type { InstanceIds } from "@/ui/paths.ts";
import { StateMark } from "@/ui/state.tsx";
import { TaskActions } from "../actions/task-actions.tsx";
import { InstanceList } from "../task-instances/instance-list.tsx";
import { WhyNotice } from "../waiting/why.tsx";
import { useT } from "./messages.ts";
import { hasNewerCode, type Run } from "./query.ts";
import { TaskHeader } from "./task-header.tsx";

const ItemCounts = graphql(`
  query ItemCounts($dagId: String!, $runId: String!, $taskId: String!) {
    dagRun(dagId: $dagId, runId: $runId) {
      all: taskInstances(first: 1, filter: { taskId: { equalTo: $taskId } }) {
        totalCount
      }
      success: taskInstances(
        first: 1
        filter: { taskId: { equalTo: $taskId }, state: { equalTo: "success" } }
      ) {
        totalCount
      }
      running: taskInstances(
        first: 1
        filter: { taskId: { equalTo: $taskId }, state: { equalTo: "running" } }
      ) {
        totalCount
      }
      failed: taskInstances(
        first: 1
        filter: { taskId: { equalTo: $taskId }, state: { equalTo: "failed" } }
      ) {
        totalCount
      }
    }
  }
`);

/** A mapped task as a whole. Its actions apply to all its items, and Rerun to those that failed. */
export function MappedView({ ids, run }: { ids: InstanceIds; run: Run }): ReactNode {
  const t = useT();
  const { dagId, runId, taskId } = ids;
  const counts = useQuery(ItemCounts, { dagId, runId, taskId }).data?.dagRun;
  const summary = (
    <Group gap="0 14px" mih={20}>
      {counts && t("itemCount", { count: counts.all.totalCount })}
      {(["success", "running", "failed"] as const).map(
        (state) =>
          Boolean(counts?.[state].totalCount) && (
            <Group key={state} gap={5}>
              <StateMark state={state} size={16} />
              {counts?.[state].totalCount.toLocaleString("en")}
            </Group>
          ),
      )}
    </Group>
  );
  return (
    <>
      <TaskHeader
        ids={ids}
        description={summary}
        actions={
          <TaskActions
            instance={{ ...ids, state: counts?.failed.totalCount ? "failed" : null }}
            hasNewerCode={hasNewerCode(run)}
          />
        }
      />
      <WhyNotice ids={ids} />
      <InstanceList label={t("items")} itemsOf={ids} />
    </>
  );
}
