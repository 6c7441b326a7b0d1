import type { ReactNode } from "react";
import { graphql } from "@/data/graphql.ts";
import { useAction } from "@/data/mutation.ts";
import { useQuery } from "@/data/query.ts";
import { request } from "@/data/request.ts";
import { ConfirmDialog } from "@/ui/confirm-dialog.tsx";
import { Loaded } from "@/ui/feedback.tsx";
import type { RunIds } from "@/ui/paths.ts";
import { useT } from "./messages.ts";
import { CancelRun, DeleteRun, endStates, MarkRun, runIdsOf } from "./operations.ts";
import { Touched } from "./preview.tsx";

const InstancesExcept = graphql(`
  query InstancesExcept($dagId: String!, $runId: String!, $states: [String!]) {
    dagRun(dagId: $dagId, runId: $runId) {
      taskInstances(
        first: 200
        filter: { or: [{ state: { isNull: true } }, { state: { notIn: $states } }] }
      ) {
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

export type RunEnding = "success" | "failed" | "cancel" | "delete";

const leftAlone: Record<RunEnding, string[]> = {
  success: ["success"],
  failed: endStates,
  cancel: endStates,
  delete: [],
};

export function endRun(run: RunIds, ending: RunEnding): Promise<unknown> {
  const ids = runIdsOf(run);
  if (ending === "cancel") return request(CancelRun, ids);
  return ending === "delete" ? request(DeleteRun, ids) : request(MarkRun, { ...ids, state: ending });
}

/** What each way of ending a run is called, and what it does. */
export function useEndingWords(): (
  ending: RunEnding,
  name: string,
) => { title: string; text: string; confirm: string } {
  const t = useT();
  return (ending, name) => {
    if (ending === "delete")
      return { title: t("deleteTitle", { name }), text: t("deleteText"), confirm: t("delete") };
    const text = t(ending === "success" ? "succeedRunText" : "failRunText");
    return ending === "cancel"
      ? { title: t("cancelTitle", { name }), text, confirm: t("stopRun") }
      : { title: t("markTitle", { name, state: ending }), text, confirm: t("markAs", { state: ending }) };
  };
}

interface Props {
  run: RunIds;
  ending: RunEnding;
  onDone?: () => void;
  onClose: () => void;
}

export function EndRunDialog({ run, ending, onDone, onClose }: Props): ReactNode {
  const { title, text, confirm } = useEndingWords()(ending, run.runId);
  const preview = useQuery(InstancesExcept, { ...runIdsOf(run), states: leftAlone[ending] });
  const { mutateAsync } = useAction(() => endRun(run, ending).then(onDone));
  return (
    <ConfirmDialog
      title={title}
      confirmLabel={confirm}
      isDestructive={ending !== "success"}
      preview={
        <Loaded query={preview}>
          {({ dagRun }) => (
            <Touched instances={dagRun?.taskInstances.nodes} total={dagRun?.taskInstances.totalCount} />
          )}
        </Loaded>
      }
      onConfirm={mutateAsync}
      onClose={onClose}
    >
      {text}
    </ConfirmDialog>
  );
}
