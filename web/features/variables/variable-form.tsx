import { Checkbox, Textarea, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { graphql } from "@/data/graphql.ts";
import { request } from "@/data/request.ts";
import { codeArea, nameInput, useFields } from "../admin/fields.ts";
import { FormDrawer, type FormProps } from "../admin/form-drawer.tsx";
import { useAdminT } from "../admin/messages.ts";
import { useT } from "./messages.ts";
import type { Variable } from "./variables-page.tsx";

const SetVariable = graphql(`
  mutation SetVariable(
    $key: String!
    $value: String
    $description: String
    $isSecret: Boolean
    $mustExist: Boolean
  ) {
    setVariable(
      key: $key
      value: $value
      description: $description
      isSecret: $isSecret
      mustExist: $mustExist
    ) {
      key
    }
  }
`);

export function VariableForm({ row, ...drawer }: FormProps<Variable>): ReactNode {
  const t = useT();
  const adminT = useAdminT();
  const { values, changed, text, flag } = useFields({
    key: row?.key ?? "",
    value: row?.value ?? "",
    description: row?.description ?? "",
    isSecret: row?.isSecret ?? false,
  });
  const key = row?.key ?? values.key.trim();
  // Only the webserver can encrypt, so a variable that becomes a secret is sent again.
  const value = !row || changed.isSecret ? values.value : changed.value;
  return (
    <FormDrawer
      {...drawer}
      onSave={() => request(SetVariable, { ...changed, key, value, mustExist: Boolean(row) })}
      done={adminT("saved", { name: key })}
    >
      <TextInput label={t("key")} {...nameInput(row)} {...text("key")} />
      <Textarea
        label={t("value")}
        description={row?.isSecret && t("keepHint")}
        autoComplete="off"
        data-autofocus={row && true}
        {...codeArea}
        {...text("value")}
      />
      <Textarea label={adminT("description")} autosize {...text("description")} />
      {!row?.isSecret && <Checkbox label={t("secret")} description={t("secretHint")} {...flag("isSecret")} />}
    </FormDrawer>
  );
}
