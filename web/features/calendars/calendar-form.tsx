import { Checkbox, Group, Text, Textarea, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { graphql } from "@/data/graphql.ts";
import { request } from "@/data/request.ts";
import { usePreferences } from "@/ui/preferences.tsx";
import { nameInput, useFields } from "../admin/fields.ts";
import { FormDrawer, type FormProps } from "../admin/form-drawer.tsx";
import { useAdminT } from "../admin/messages.ts";
import { weekdayName } from "./cells.tsx";
import { useT } from "./messages.ts";
import type { Calendar } from "./query.ts";

const SetCalendar = graphql(`
  mutation SetCalendar(
    $name: String!
    $weekend: [Int]
    $description: String
    $firstDay: Date
    $coversUntil: Date
    $mustExist: Boolean
  ) {
    setCalendar(
      name: $name
      weekend: $weekend
      description: $description
      firstDay: $firstDay
      coversUntil: $coversUntil
      mustExist: $mustExist
    ) {
      name
    }
  }
`);

export function CalendarForm({ row, ...drawer }: FormProps<Calendar>): ReactNode {
  const t = useT();
  const adminT = useAdminT();
  const { locale } = usePreferences();
  const { values, changed, text, set } = useFields({
    name: row?.name ?? "",
    description: row?.description ?? "",
    weekend: (row?.weekend ?? [6, 7]).map(String),
    firstDay: row?.firstDay ?? "",
    coversUntil: row?.coversUntil ?? "",
  });
  const name = row?.name ?? values.name.trim();

  function save(): Promise<unknown> {
    return request(SetCalendar, {
      name,
      description: changed.description,
      weekend: changed.weekend?.map(Number),
      firstDay: changed.firstDay === "" ? "-infinity" : changed.firstDay,
      coversUntil: changed.coversUntil === "" ? "infinity" : changed.coversUntil,
      mustExist: Boolean(row),
    });
  }

  return (
    <FormDrawer {...drawer} onSave={save} done={adminT("saved", { name })}>
      <TextInput label={t("name")} {...nameInput(row)} {...text("name")} />
      <Textarea label={adminT("description")} autosize {...text("description")} />
      <Checkbox.Group label={t("weekend")} value={values.weekend} onChange={(weekend) => set({ weekend })}>
        <Group gap="xs" mt={6}>
          {[1, 2, 3, 4, 5, 6, 7].map((number) => (
            <Checkbox
              key={number}
              value={String(number)}
              label={weekdayName(number, locale)}
              styles={{ label: { paddingLeft: 6 } }}
            />
          ))}
        </Group>
      </Checkbox.Group>
      <div>
        <Group grow gap="sm" mb={4}>
          <TextInput type="date" label={t("firstDay")} {...text("firstDay")} />
          <TextInput type="date" label={t("coversUntil")} {...text("coversUntil")} />
        </Group>
        <Text size="xs" c="dimmed">
          {t("boundsHint")}
        </Text>
      </div>
    </FormDrawer>
  );
}
