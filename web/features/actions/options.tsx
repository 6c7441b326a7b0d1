import { Checkbox, Group } from "@mantine/core";
import type { ReactNode } from "react";
import { useT } from "./messages.ts";

export type Options = Partial<Record<"downstream" | "upstream" | "onlyFailed" | "useLatestVersion", boolean>>;

/** A checkbox for each option that `value` has. */
export function OptionBoxes({
  value,
  onChange,
}: {
  value: Options;
  onChange: (value: Options) => void;
}): ReactNode {
  const t = useT();
  return (
    <Group gap="xs" mt="sm" style={{ columnGap: "var(--mantine-spacing-lg)" }}>
      {(Object.keys(value) as (keyof Options)[]).map((name) => (
        <Checkbox
          key={name}
          label={t(name)}
          checked={value[name]}
          onChange={(event) => onChange({ ...value, [name]: event.currentTarget.checked })}
        />
      ))}
    </Group>
  );
}
