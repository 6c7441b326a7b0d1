import { Autocomplete, Checkbox, Group, Textarea, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { graphql } from "@/data/graphql.ts";
import { request } from "@/data/request.ts";
import { codeArea, nameInput, useFields } from "../admin/fields.ts";
import { FormDrawer, type FormProps } from "../admin/form-drawer.tsx";
import { useAdminT } from "../admin/messages.ts";
import { useT } from "./messages.ts";
import type { Connection } from "./connections-page.tsx";

const SetConnection = graphql(`
  mutation SetConnection(
    $connId: String!
    $connType: String
    $description: String
    $host: String
    $port: Int
    $schema: String
    $login: String
    $password: String
    $extra: String
    $mustExist: Boolean
  ) {
    setConnection(
      connId: $connId
      connType: $connType
      description: $description
      host: $host
      port: $port
      schema: $schema
      login: $login
      password: $password
      extra: $extra
      mustExist: $mustExist
    ) {
      connId
    }
  }
`);

/** Suggestions. Any other type will do. */
const types = [
  "aws",
  "docker",
  "generic",
  "google_cloud_platform",
  "http",
  "kubernetes",
  "mysql",
  "postgres",
  "slack",
  "smtp",
  "ssh",
];

export function ConnectionForm({ row, ...drawer }: FormProps<Connection>): ReactNode {
  const t = useT();
  const adminT = useAdminT();
  const [dropsPassword, setDropsPassword] = useState(false);
  const { values, changed, set, text } = useFields({
    connId: row?.connId ?? "",
    connType: row?.connType ?? "",
    description: row?.description ?? "",
    host: row?.host ?? "",
    port: String(row?.port ?? ""),
    schema: row?.schema ?? "",
    login: row?.login ?? "",
    password: "",
    extra: row?.extra ?? "",
  });
  const connId = values.connId.trim();
  const save = (): Promise<unknown> =>
    request(SetConnection, {
      ...changed,
      connId,
      host: changed.host?.trim(),
      port: changed.port === undefined ? undefined : Number(changed.port) || null,
      password: dropsPassword ? null : changed.password,
      mustExist: Boolean(row),
    });
  return (
    <FormDrawer {...drawer} onSave={save} done={adminT("saved", { name: connId })}>
      <TextInput label={t("id")} {...nameInput(row)} {...text("connId")} />
      <Autocomplete
        label={t("type")}
        required
        data={types}
        value={values.connType}
        onChange={(connType) => set({ connType })}
      />
      <Group gap="sm">
        <TextInput label={t("host")} flex={1} autoCapitalize="none" {...text("host")} />
        <TextInput label={t("port")} type="number" min={1} max={65535} w={110} {...text("port")} />
      </Group>
      <TextInput label={t("schema")} autoCapitalize="none" {...text("schema")} />
      <TextInput label={t("login")} autoComplete="off" autoCapitalize="none" {...text("login")} />
      <TextInput
        label={t("password")}
        type="password"
        autoComplete="new-password"
        description={row?.hasPassword && t("keepHint")}
        disabled={dropsPassword}
        {...text("password")}
      />
      {row?.hasPassword && (
        <Checkbox
          size="xs"
          label={t("removePassword")}
          checked={dropsPassword}
          onChange={() => setDropsPassword(!dropsPassword)}
        />
      )}
      <Textarea label={t("extra")} description={t("extraHint")} {...codeArea} {...text("extra")} />
      <Textarea label={adminT("description")} autosize {...text("description")} />
    </FormDrawer>
  );
}
