import { Checkbox } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { graphql } from "@/data/graphql.ts";
import { useMutation } from "@/data/mutation.ts";
import { useQuery } from "@/data/query.ts";
import { ConfirmDialog } from "@/ui/confirm-dialog.tsx";
import { Loaded, showSuccess } from "@/ui/feedback.tsx";
import type { InstanceIds, RunIds } from "@/ui/paths.ts";
import { useT } from "./messages.ts";
import { clearScope, ClearTasks, nameOf, runIdsOf } from "./operations.ts";
import { OptionBoxes, type Options } from "./options.tsx";
import { PausedNotice } from "./paused-notice.tsx";
import { Touched } from "./preview.tsx";

const RunVersions = graphql(`
  query RunVersions($dagId: String!, $runId: String!) {
    dagRun(dagId: $dagId, runId: $runId) {
      dagVersion
      dag {
        dagVersion
        isPaused
      }
    }
  }
`);

interface Props {
  /** A whole run, or a task of it. */
  target: RunIds | InstanceIds;
  onCleared?: () => void;
  onClose: () => void;
}

export function ClearDialog({ target, onCleared, onClose }: Props): ReactNode {
  const t = useT();
  const [options, setOptions] = useState<Options>({
    ...("taskId" in target && { downstream: true, upstream: false }),
    onlyFailed: false,
  });
  const [useLatestVersion, setUseLatestVersion] = useState(false);
  const variables = { ...clearScope(target), ...options, useLatestVersion };
  const preview = useQuery(ClearTasks, { ...variables, dryRun: true });
  const run = useQuery(RunVersions, runIdsOf(target), { refreshMs: false }).data?.dagRun;
  const { mutateAsync } = useMutation(ClearTasks);

  async function clear(): Promise<void> {
    const { touched } = await mutateAsync(variables);
    showSuccess(t("cleared", { count: touched?.length ?? 0 }));
    onCleared?.();
  }

  return (
    <ConfirmDialog
      title={t("clearTitle", { name: nameOf(target) })}
      confirmLabel={t("clear")}
      isDisabled={preview.isOutdated || !preview.data?.touched?.length}
      preview={<Loaded query={preview}>{({ touched }) => <Touched instances={touched} />}</Loaded>}
      onConfirm={clear}
      onClose={onClose}
    >
      {t("clearText")}
      <OptionBoxes value={options} onChange={setOptions} />
      {run?.dag && run.dagVersion !== null && run.dagVersion !== run.dag.dagVersion && (
        <Checkbox
          mt="xs"
          label={t("useLatestVersion")}
          description={t("newerVersion", { used: run.dagVersion, latest: run.dag.dagVersion })}
          checked={useLatestVersion}
          onChange={(event) => setUseLatestVersion(event.currentTarget.checked)}
        />
      )}
      {run?.dag?.isPaused && <PausedNotice dagId={target.dagId} mt="sm" />}
    </ConfirmDialog>
  );
}
