import { Button, Group } from "@mantine/core";
import { Lock, type LucideIcon, Pencil, Plus, Trash2 } from "lucide-react";
import { parseAsBoolean, parseAsString, useQueryStates } from "nuqs";
import { type ComponentProps, type ComponentType, type ReactNode, useState } from "react";
import { useAction } from "@/data/mutation.ts";
import { type Permission, useCan } from "@/data/session.ts";
import { ConfirmDialog } from "@/ui/confirm-dialog.tsx";
import { EmptyState } from "@/ui/feedback.tsx";
import { PageHeader } from "@/ui/page-header.tsx";
import { DataTable } from "@/ui/table/data-table.tsx";
import { SearchInput } from "@/ui/table/search-input.tsx";
import { RowButton } from "./cells.tsx";
import type { FormProps } from "./form-drawer.tsx";
import { useAdminT } from "./messages.ts";

type TableProps<Result, Row, Sort extends string> = ComponentProps<typeof DataTable<Result, Row, Sort>>;

interface Removal {
  /** What follows from it. */
  warning: string;
  act: () => Promise<unknown>;
  /** Where it is not a deletion. */
  words?: { title: string; verb: string; icon: LucideIcon };
}

interface Props<Result, Row, Sort extends string> extends Omit<TableProps<Result, Row, Sort>, "empty"> {
  list: TableProps<Result, Row, Sort>["list"] & {
    filters: { search: string };
    setFilters: (changes: { search: string }) => void;
  };
  icon: LucideIcon;
  /** What the page is for, in a line. */
  about: string;
  empty: string;
  toRead?: Permission;
  /** Without it, no control that changes something is shown. */
  toChange?: Permission;
  form?: { component: ComponentType<FormProps<Row>>; createLabel: string; canEdit?: (row: Row) => boolean };
  /** False for a row that can't be removed. */
  removal?: (row: Row) => Removal | false;
  headerActions?: ReactNode;
  rowActions?: (row: Row) => ReactNode;
  filters?: ReactNode;
}

const drawer = { edit: parseAsString, create: parseAsBoolean };

/** An admin page: a list to search, a drawer that creates and edits, and a confirmed removal. */
export function EntryList<Result, Row, Sort extends string>(props: Props<Result, Row, Sort>): ReactNode {
  const { label, about, icon, empty, toRead, toChange, form, removal, list, query, rowKey, columns } = props;
  const t = useAdminT();
  const can = useCan();
  const [{ edit, create }, setDrawer] = useQueryStates(drawer);
  const [pending, setPending] = useState<Required<Removal>>();
  const remove = useAction((act: Removal["act"]) => act());
  const mayChange = !toChange || can(toChange);
  const canEdit = (row: Row): boolean => form !== undefined && (form.canEdit?.(row) ?? true);
  const rows = query.data === undefined ? [] : (props.connection(query.data)?.nodes ?? []);
  const edited = rows.find((row) => rowKey(row) === edit && canEdit(row));

  function controls(row: Row): ReactNode {
    const name = rowKey(row);
    const given = removal?.(row);
    const deletion = { title: t("deleteOne", { name }), verb: t("delete"), icon: Trash2 };
    const whole = given && { words: deletion, ...given };
    return (
      <Group gap={0} wrap="nowrap" justify="end">
        {props.rowActions?.(row)}
        {canEdit(row) && (
          <RowButton
            label={t("edit", { name })}
            icon={Pencil}
            onClick={() => void setDrawer({ edit: name })}
          />
        )}
        {whole ? (
          <RowButton label={whole.words.title} icon={whole.words.icon} onClick={() => setPending(whole)} />
        ) : (
          <span style={{ width: 28 }} />
        )}
      </Group>
    );
  }

  if (toRead && !can(toRead)) {
    return (
      <>
        <PageHeader title={label} />
        <EmptyState icon={Lock} title={t("forbidden")}>
          {t("forbiddenHint", { permission: toRead })}
        </EmptyState>
      </>
    );
  }
  const actions = mayChange && form && (
    <>
      {props.headerActions}
      <Button leftSection={<Plus size={15} />} onClick={() => void setDrawer({ create: true })}>
        {form.createLabel}
      </Button>
    </>
  );
  const controlColumn = { header: t("actions"), isControl: true, cell: controls };
  return (
    <>
      <PageHeader title={label} description={about} actions={actions} />
      <Group gap="xs" mb="sm" align="start">
        <SearchInput
          label={t("search")}
          value={list.filters.search}
          onChange={(search) => list.setFilters({ search })}
        />
        {props.filters}
      </Group>
      <DataTable
        {...props}
        columns={mayChange && removal ? [...columns, controlColumn] : columns}
        empty={<EmptyState icon={icon} title={empty} />}
      />
      {form && mayChange && (edited || create) && (
        <form.component
          key={edit}
          row={edited}
          title={edited ? t("edit", { name: rowKey(edited) }) : form.createLabel}
          onClose={() => void setDrawer(null)}
        />
      )}
      {pending && (
        <ConfirmDialog
          isDestructive
          title={pending.words.title}
          confirmLabel={pending.words.verb}
          onConfirm={() => remove.mutateAsync(pending.act)}
          onClose={() => setPending(undefined)}
        >
          {pending.warning}
        </ConfirmDialog>
      )}
    </>
  );
}
