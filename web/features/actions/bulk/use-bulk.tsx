import { Button, Checkbox, Loader } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useAction } from "@/data/mutation.ts";
import { allPages, ApiError, type Page } from "@/data/request.ts";
import { useT } from "../messages.ts";
import { type BulkAction, BulkDialog } from "./bulk-dialog.tsx";
import type { Target } from "./plans.ts";

const mostRows = 10_000;

interface Setup<Row> {
  actions: BulkAction<Row>[];
  /** A page of all that the list's filters match. */
  matching: (after: string | null) => Promise<Page<Row> | null>;
  onDone: () => void;
}

interface Bulk<Row> {
  /** For a DataTable's `bulkActions`. Undefined for a user who may take none. */
  buttons: ((selected: Row[]) => ReactNode) | undefined;
  /** Render it outside the table, whose rows may leave while it works. */
  dialog: ReactNode;
}

export function useBulk<Row extends Target>({ actions, matching, onDone }: Setup<Row>): Bulk<Row> {
  const t = useT();
  const [open, setOpen] = useState<{ action: BulkAction<Row>; chosen: Row[] }>();
  const find = useAction(async (action: BulkAction<Row>) => {
    let count = 0;
    const chosen = await allPages(async (after) => {
      const page = await matching(after);
      count += page?.nodes.length ?? 0;
      if (count <= mostRows) return page;
      throw new ApiError({
        message: t("tooMany", { most: mostRows }),
        extensions: { code: "BAD_USER_INPUT" },
      });
    });
    setOpen({ action, chosen });
  });
  const onClose = (): void => setOpen(undefined);
  const buttons = (selected: Row[]): ReactNode => (
    <Buttons
      actions={actions}
      isFinding={find.isPending}
      onChoose={(action, isAll) => (isAll ? find.mutate(action) : setOpen({ action, chosen: selected }))}
    />
  );
  return {
    buttons: actions.length > 0 ? buttons : undefined,
    dialog: open && (
      <BulkDialog
        {...open}
        onDone={() => {
          onClose();
          onDone();
        }}
        onClose={onClose}
      />
    ),
  };
}

interface ButtonsProps<Row> {
  actions: BulkAction<Row>[];
  isFinding: boolean;
  onChoose: (action: BulkAction<Row>, isAll: boolean) => void;
}

/** It goes with the selection, so "all that match" never outlives the filters that it was ticked for. */
function Buttons<Row>({ actions, isFinding, onChoose }: ButtonsProps<Row>): ReactNode {
  const t = useT();
  const [isAll, setAll] = useState(false);
  return (
    <>
      <Checkbox size="xs" mr="xs" label={t("allMatching")} checked={isAll} onChange={() => setAll(!isAll)} />
      {actions.map((action) => (
        <Button
          key={action.label}
          size="xs"
          variant="default"
          disabled={isFinding}
          onClick={() => onChoose(action, isAll)}
        >
          {action.label}
        </Button>
      ))}
      {isFinding && <Loader size="xs" role="status" aria-label={t("finding")} />}
    </>
  );
}
