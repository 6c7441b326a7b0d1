import { Button, Modal, NativeSelect, Stack, Text, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { graphql } from "@/data/graphql.ts";
import { request } from "@/data/request.ts";
import { useCan, useSession } from "@/data/session.ts";
import { CodeBlock } from "@/ui/json-view.tsx";
import { nameInput, useFields } from "../admin/fields.ts";
import { type DrawerProps, FormDrawer } from "../admin/form-drawer.tsx";
import { useT } from "./messages.ts";

const CreateToken = graphql(`
  mutation CreateToken($name: String!, $username: String, $expiresAt: Datetime) {
    createToken(name: $name, username: $username, expiresAt: $expiresAt)
  }
`);

export function TokenForm({ title, onClose }: DrawerProps): ReactNode {
  const t = useT();
  const can = useCan();
  const [token, setToken] = useState<string | null>(null);
  const { values, text } = useFields({ name: "", username: useSession().username, days: "90" });
  const lifetimes = [7, 30, 90, 365].map((count) => ({ value: String(count), label: t("days", { count }) }));

  async function create(): Promise<void> {
    const expiresAt = values.days
      ? new Date(Date.now() + Number(values.days) * 86_400_000).toISOString()
      : null;
    setToken(
      (await request(CreateToken, { name: values.name.trim(), username: values.username.trim(), expiresAt }))
        .createToken,
    );
  }

  if (token) {
    return (
      <Modal opened size="lg" title={values.name} onClose={onClose} closeOnClickOutside={false}>
        <Stack gap="sm">
          <Text>{t("once")}</Text>
          <CodeBlock text={token} />
          <Text size="xs" c="dimmed">
            {t("usage")}
          </Text>
          <Button ml="auto" onClick={onClose}>
            {t("done")}
          </Button>
        </Stack>
      </Modal>
    );
  }
  return (
    <FormDrawer title={title} onClose={onClose} onSave={create} saveLabel={t("make")} staysOpen>
      <TextInput label={t("name")} description={t("nameHint")} {...nameInput(false)} {...text("name")} />
      {can("manage_users") && (
        <TextInput label={t("user")} required autoCapitalize="none" {...text("username")} />
      )}
      <NativeSelect
        label={t("expires")}
        data={[...lifetimes, { value: "", label: t("never") }]}
        {...text("days")}
      />
    </FormDrawer>
  );
}
