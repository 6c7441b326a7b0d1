import { Checkbox, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { graphql } from "@/data/graphql.ts";
import { request } from "@/data/request.ts";
import { useFields } from "../admin/fields.ts";
import { type DrawerProps, FormDrawer } from "../admin/form-drawer.tsx";
import { useAdminT } from "../admin/messages.ts";
import { useT } from "./messages.ts";

const SetCalendarDay = graphql(`
  mutation SetCalendarDay($calendar: String!, $day: Date!, $name: String, $isBusinessDay: Boolean) {
    setCalendarDay(calendar: $calendar, day: $day, name: $name, isBusinessDay: $isBusinessDay) {
      day
    }
  }
`);

export function DayForm({ calendar, ...drawer }: DrawerProps & { calendar: string }): ReactNode {
  const t = useT();
  const adminT = useAdminT();
  const { values, text, flag } = useFields({ day: "", name: "", isBusinessDay: false });
  return (
    <FormDrawer
      {...drawer}
      onSave={() => request(SetCalendarDay, { calendar, ...values })}
      done={adminT("saved", { name: values.day })}
    >
      <TextInput type="date" label={t("day")} required data-autofocus maw={240} {...text("day")} />
      <TextInput label={t("name")} {...text("name")} />
      <Checkbox label={t("isWorked")} {...flag("isBusinessDay")} />
    </FormDrawer>
  );
}
