import type { ReactNode } from "react";
import { graphql } from "@/data/graphql.ts";
import { useMutation } from "@/data/mutation.ts";
import { ConfirmDialog } from "@/ui/confirm-dialog.tsx";
import { useT } from "./messages.ts";

const DeleteDag = graphql(`
  mutation DeleteDag($dagId: String!) {
    deleteDag(dagId: $dagId)
  }
`);

interface Props {
  dag: { dagId: string; isRemoved: boolean };
  onClose: () => void;
}

export function DeleteDagDialog({ dag: { dagId, isRemoved }, onClose }: Props): ReactNode {
  const t = useT();
  const { mutateAsync } = useMutation(DeleteDag);
  return (
    <ConfirmDialog
      title={t("deleteTitle", { dagId })}
      confirmLabel={t("delete")}
      isDestructive
      onConfirm={() => mutateAsync({ dagId })}
      onClose={onClose}
    >
      {t(isRemoved ? "deleteWhole" : "deleteHistory")}
    </ConfirmDialog>
  );
}
