import { Text, Textarea, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { graphql } from "@/data/graphql.ts";
import { ApiError, parseExactly, request } from "@/data/request.ts";
import { codeArea, nameInput, useFields } from "../admin/fields.ts";
import { type DrawerProps, FormDrawer } from "../admin/form-drawer.tsx";
import { useT } from "./messages.ts";

const EmitAssetEvent = graphql(`
  mutation EmitAssetEvent($uri: String!, $extra: JSON) {
    emitAssetEvent(uri: $uri, extra: $extra) {
      eventId
    }
  }
`);

export function EmitDrawer({ uri, ...drawer }: DrawerProps & { uri: string }): ReactNode {
  const t = useT();
  const { values, text } = useFields({ uri, extra: "" });

  function readExtra(): unknown {
    try {
      return parseExactly(values.extra.trim() || "{}");
    } catch (error) {
      throw new ApiError({
        message: t("notJson"),
        extensions: { code: "BAD_USER_INPUT", hint: (error as Error).message },
      });
    }
  }

  return (
    <FormDrawer
      {...drawer}
      onSave={async () => request(EmitAssetEvent, { uri: values.uri.trim(), extra: readExtra() })}
      saveLabel={t("emitVerb")}
      done={t("emitted")}
    >
      <Text c="dimmed">{t("emitHint")}</Text>
      <TextInput label={t("uri")} {...nameInput(uri)} {...text("uri")} />
      <Textarea
        label={t("extra")}
        description={t("extraHint")}
        placeholder={'{"rows": 120}'}
        {...codeArea}
        {...text("extra")}
      />
    </FormDrawer>
  );
}
