import { type ReactNode, useState } from "react";
import { useMutation } from "@/data/mutation.ts";
import { useQuery } from "@/data/query.ts";
import { ConfirmDialog } from "@/ui/confirm-dialog.tsx";
import { Loaded } from "@/ui/feedback.tsx";
import type { InstanceIds } from "@/ui/paths.ts";
import { useT } from "./messages.ts";
import { itemsOf, type MarkState, MarkTask, nameOf, runIdsOf } from "./operations.ts";
import { OptionBoxes, type Options } from "./options.tsx";
import { Touched } from "./preview.tsx";

interface Props {
  target: InstanceIds;
  state: MarkState;
  onClose: () => void;
}

export function MarkTaskDialog({ target, state, onClose }: Props): ReactNode {
  const t = useT();
  const [options, setOptions] = useState<Options>({ downstream: false, upstream: false });
  const variables = {
    ...runIdsOf(target),
    taskId: target.taskId,
    mapIndexes: itemsOf(target),
    state,
    ...options,
  };
  const preview = useQuery(MarkTask, { ...variables, dryRun: true });
  const { mutateAsync } = useMutation(MarkTask);
  return (
    <ConfirmDialog
      title={t("markTitle", { name: nameOf(target), state })}
      confirmLabel={t("markAs", { state })}
      isDestructive={state === "failed"}
      isDisabled={preview.isOutdated || !preview.data}
      preview={<Loaded query={preview}>{({ touched }) => <Touched instances={touched} />}</Loaded>}
      onConfirm={() => mutateAsync(variables)}
      onClose={onClose}
    >
      {t("markTaskText")}
      <OptionBoxes value={options} onChange={setOptions} />
    </ConfirmDialog>
  );
}
