import { Textarea, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { graphql } from "@/data/graphql.ts";
import { request } from "@/data/request.ts";
import { nameInput, useFields } from "../admin/fields.ts";
import { FormDrawer, type FormProps } from "../admin/form-drawer.tsx";
import { useAdminT } from "../admin/messages.ts";
import { useT } from "./messages.ts";
import type { Pool } from "./pools-page.tsx";

const SetPool = graphql(`
  mutation SetPool($name: String!, $slots: Int, $description: String, $mustExist: Boolean) {
    setPool(name: $name, slots: $slots, description: $description, mustExist: $mustExist) {
      name
    }
  }
`);

export function PoolForm({ row, ...drawer }: FormProps<Pool>): ReactNode {
  const t = useT();
  const adminT = useAdminT();
  const { values, changed, text } = useFields({
    name: row?.name ?? "",
    slots: String(row?.slots ?? ""),
    description: row?.description ?? "",
  });
  const name = row?.name ?? values.name.trim();

  async function save(): Promise<void> {
    await request(SetPool, {
      name,
      slots: values.slots === "" ? null : Number(values.slots),
      description: changed.description,
      mustExist: Boolean(row),
    });
  }

  return (
    <FormDrawer {...drawer} onSave={save} done={adminT("saved", { name })}>
      <TextInput label={t("name")} {...nameInput(row)} {...text("name")} />
      <TextInput
        type="number"
        min={0}
        max={2 ** 31 - 1}
        label={t("slots")}
        description={t("slotsHint")}
        placeholder={t("unlimited")}
        data-autofocus={row && true}
        {...text("slots")}
      />
      <Textarea label={adminT("description")} autosize {...text("description")} />
    </FormDrawer>
  );
}
