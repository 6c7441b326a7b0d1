import { Text, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { graphql } from "@/data/graphql.ts";
import { request } from "@/data/request.ts";
import { useSession } from "@/data/session.ts";
import { useFields } from "../admin/fields.ts";
import { type DrawerProps, FormDrawer } from "../admin/form-drawer.tsx";
import { useT } from "./messages.ts";

const SetPassword = graphql(`
  mutation SetPassword($username: String!, $password: String, $currentPassword: String) {
    setPassword(username: $username, password: $password, currentPassword: $currentPassword)
  }
`);

export function PasswordDrawer({ username, ...drawer }: DrawerProps & { username: string }): ReactNode {
  const t = useT();
  const session = useSession();
  const isOwn = username === session.username;
  const { values, changed, text } = useFields({ currentPassword: "", password: "", again: "" });
  const { password, again } = values;
  const input = { type: "password", required: true, autoComplete: "new-password", "data-autofocus": true };
  return (
    <FormDrawer
      {...drawer}
      onSave={() => request(SetPassword, { username, password, currentPassword: changed.currentPassword })}
      isDisabled={again !== password}
      done={t("passwordSet")}
    >
      <Text c="dimmed">{t(isOwn ? "endsOwn" : "endsTheirs")}</Text>
      {isOwn && session.hasPassword && (
        <TextInput
          label={t("current")}
          {...input}
          autoComplete="current-password"
          {...text("currentPassword")}
        />
      )}
      <TextInput label={t("next")} {...input} {...text("password")} />
      <TextInput
        label={t("again")}
        error={!password.startsWith(again) && t("differs")}
        {...input}
        {...text("again")}
      />
    </FormDrawer>
  );
}
