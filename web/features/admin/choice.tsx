import { Select } from "@mantine/core";
import type { ReactNode } from "react";

interface Props<Value extends string> {
  label: string;
  options: readonly Value[];
  nameOf?: (value: Value) => string;
  value: Value | null;
  onChange: (value: Value | null) => void;
}

/** A filter with a few fixed values. */
export function Choice<Value extends string>(props: Props<Value>): ReactNode {
  const { label, options, nameOf = String, value, onChange } = props;
  return (
    <Select
      flex="1 1 140px"
      maw={{ sm: 180 }}
      clearable
      aria-label={label}
      placeholder={label}
      data={options.map((option): { value: string; label: string } => ({
        value: option,
        label: nameOf(option),
      }))}
      value={value}
      onChange={(chosen) => onChange(options.find((option) => option === chosen) ?? null)}
    />
  );
}
