import { Pill, Select } from "@mantine/core";
import type { ReactNode } from "react";
import { useStateName, useT } from "../messages.ts";
import type { State } from "../state.tsx";

interface Props<Known extends State> {
  states: readonly Known[];
  value: Known | null;
  onChange: (state: Known | null) => void;
  size?: "xs";
}

export const runStates = ["failed", "running", "queued", "success"] as const;

export function StateSelect<Known extends State>({ states, value, onChange, size }: Props<Known>): ReactNode {
  const t = useT();
  const stateName = useStateName();
  return (
    <Select
      size={size}
      w={160}
      clearable
      aria-label={t("state")}
      placeholder={t("anyState")}
      data={states.map((state: State) => ({ value: state, label: stateName(state) }))}
      value={value}
      onChange={(chosen) => onChange(states.find((state) => state === chosen) ?? null)}
    />
  );
}

/** A filter that a link has set, and that has no control of its own. */
export function FilterPill({ label, onRemove }: { label: string; onRemove: () => void }): ReactNode {
  const t = useT();
  const button = { "aria-label": t("removeFilter"), "aria-hidden": false, tabIndex: 0 };
  return (
    <Pill size="md" withRemoveButton removeButtonProps={button} onRemove={onRemove}>
      {label}
    </Pill>
  );
}
