import { Group, Input, Select, Textarea, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { graphql } from "@/data/graphql.ts";
import { request } from "@/data/request.ts";
import { nameInput, useFields } from "../admin/fields.ts";
import { FormDrawer, type FormProps } from "../admin/form-drawer.tsx";
import { useAdminT } from "../admin/messages.ts";
import { useT } from "./messages.ts";
import type { Pool } from "./pools-page.tsx";
import { type PeriodUnit, periodUnits, splitPeriod } from "./rate.ts";

const SetPool = graphql(`
  mutation SetPool($name: String!, $slots: Int, $description: String, $mustExist: Boolean) {
    setPool(name: $name, slots: $slots, description: $description, mustExist: $mustExist) {
      name
    }
  }
`);

const SetPoolRate = graphql(`
  mutation SetPoolRate($name: String!, $starts: Int, $per: Seconds) {
    setPoolRate(name: $name, starts: $starts, per: $per) {
      name
    }
  }
`);

export function PoolForm({ row, ...drawer }: FormProps<Pool>): ReactNode {
  const t = useT();
  const adminT = useAdminT();
  const period = splitPeriod(row?.ratePeriod ?? periodUnits.minute);
  // If a new pool's rate is refused, saving again must not create it again.
  const [exists, setExists] = useState(Boolean(row));
  const { values, changed, text, set } = useFields({
    name: row?.name ?? "",
    slots: String(row?.slots ?? ""),
    description: row?.description ?? "",
    starts: String(row?.rateStarts ?? ""),
    amount: String(period.amount),
    unit: period.unit,
  });
  const name = row?.name ?? values.name.trim();

  async function save(): Promise<void> {
    await request(SetPool, {
      name,
      slots: values.slots === "" ? null : Number(values.slots),
      description: changed.description,
      mustExist: exists,
    });
    setExists(true);
    if (["starts", "amount", "unit"].some((field) => field in changed)) {
      const starts = values.starts === "" ? null : Number(values.starts);
      await request(SetPoolRate, { name, starts, per: Number(values.amount) * periodUnits[values.unit] });
    }
  }

  return (
    <FormDrawer {...drawer} onSave={save} done={adminT("saved", { name })}>
      <TextInput label={t("name")} {...nameInput(exists)} {...text("name")} />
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
      <div>
        <Group grow gap="sm" mb={4} role="group" aria-label={t("rate")}>
          <TextInput
            type="number"
            min={1}
            max={2 ** 31 - 1}
            label={t("starts")}
            placeholder={t("unlimited")}
            {...text("starts")}
          />
          <TextInput
            type="number"
            min={0}
            step="any"
            label={t("period")}
            disabled={values.starts === ""}
            {...text("amount")}
          />
          <Select
            label={t("periodUnit")}
            allowDeselect={false}
            disabled={values.starts === ""}
            data={Object.keys(periodUnits).map((unit) => ({
              value: unit,
              label: t("unit", { unit, amount: Number(values.amount) }),
            }))}
            value={values.unit}
            onChange={(unit) => set({ unit: unit as PeriodUnit })}
          />
        </Group>
        <Input.Description>{t("rateHint")}</Input.Description>
      </div>
      <Textarea label={adminT("description")} autosize {...text("description")} />
    </FormDrawer>
  );
}
