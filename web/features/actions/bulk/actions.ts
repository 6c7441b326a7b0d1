import { useCan } from "@/data/session.ts";
import { useEndingWords } from "../end-run-dialog.tsx";
import { useT } from "../messages.ts";
import { hasRunEnded } from "../operations.ts";
import type { BulkAction } from "./bulk-dialog.tsx";
import { type Instance, planClear, planMark, planRunClear, planRunEnding, type Target } from "./plans.ts";

/** Those that the user may take on some DAG. */
export function useRunBulkActions(): BulkAction<Target>[] {
  const t = useT();
  const can = useCan();
  const endingWords = useEndingWords();
  const name = (count: number): string => t("theRuns", { count });
  const mayOperate = ({ dagId }: Target): boolean => can("operate_dags", dagId);
  const clear: BulkAction<Target> = {
    label: t("clear"),
    words: (count) => ({
      title: t("clearTitle", { name: name(count) }),
      text: t("clearText"),
      confirm: t("clear"),
    }),
    options: { onlyFailed: false, useLatestVersion: false },
    applies: mayOperate,
    plan: planRunClear,
  };
  const ending = (
    how: Parameters<typeof endingWords>[0],
    label: string,
    applies: (run: Target) => boolean,
  ): BulkAction<Target> => ({
    label,
    words: (count) => endingWords(how, name(count)),
    isDestructive: how !== "success",
    applies,
    plan: (runs) => planRunEnding(runs, how),
  });
  const operations = [
    clear,
    ...(["success", "failed"] as const).map((state) =>
      ending(state, t("markAs", { state }), (run) => mayOperate(run) && run.state !== state),
    ),
    ending("cancel", t("cancelRun"), (run) => mayOperate(run) && !hasRunEnded(run)),
  ];
  const remove = ending(
    "delete",
    t("delete"),
    (run) => can("delete_dags", run.dagId) && run.state !== "running",
  );
  return [...(can("operate_dags") ? operations : []), ...(can("delete_dags") ? [remove] : [])];
}

export function useInstanceBulkActions(): BulkAction<Instance>[] {
  const t = useT();
  const can = useCan();
  if (!can("operate_dags")) return [];
  const name = (count: number): string => t("theInstances", { count });
  const applies = ({ dagId }: Target): boolean => can("operate_dags", dagId);
  return [
    {
      label: t("clear"),
      words: (count) => ({
        title: t("clearTitle", { name: name(count) }),
        text: t("clearText"),
        confirm: t("clear"),
      }),
      options: { downstream: true, useLatestVersion: false },
      applies,
      plan: planClear,
    },
    ...(["success", "failed", "skipped"] as const).map((state) => ({
      label: t("markAs", { state }),
      words: (count: number) => ({
        title: t("markTitle", { name: name(count), state }),
        text: t("markTaskText"),
        confirm: t("markAs", { state }),
      }),
      isDestructive: state === "failed",
      applies,
      plan: (instances: Instance[]) => planMark(instances, state),
    })),
  ];
}
