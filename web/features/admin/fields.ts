import { useSetState } from "@mantine/hooks";
import { useState } from "react";

type Named<Values, Kind> = { [Name in keyof Values]: Values[Name] extends Kind ? Name : never }[keyof Values];
type Handler<Target> = (event: { currentTarget: Target }) => void;

interface Fields<Values> {
  values: Values;
  /** Only what the user changed. Sending just that keeps stored secrets, and what others changed meanwhile. */
  changed: Partial<Values>;
  set: (changes: Partial<Values>) => void;
  text: (name: Named<Values, string>) => { value: string; onChange: Handler<{ value: string }> };
  flag: (name: Named<Values, boolean>) => { checked: boolean; onChange: Handler<{ checked: boolean }> };
}

/** A form's values, and the props that bind an input to one. Refreshes of the page behind leave them alone. */
export function useFields<Values extends Record<string, unknown>>(given: Values): Fields<Values> {
  const [initial] = useState(given);
  const [values, set] = useSetState(given);
  const changes = Object.entries(values).filter(([name, value]) => value !== initial[name]);
  return {
    values,
    changed: Object.fromEntries(changes) as Partial<Values>,
    set,
    text: (name) => ({
      value: values[name] as string,
      onChange: (event) => set({ [name]: event.currentTarget.value } as Partial<Values>),
    }),
    flag: (name) => ({
      checked: values[name] as boolean,
      onChange: (event) => set({ [name]: event.currentTarget.checked } as Partial<Values>),
    }),
  };
}

/** For a Textarea of code or data. */
export const codeArea = {
  autosize: true,
  minRows: 4,
  maxRows: 16,
  spellCheck: false,
  styles: { input: { fontFamily: "var(--mantine-font-family-monospace)", fontSize: 12 } },
};

/** For the input that names an entry, which can't change once the entry exists. */
export function nameInput(exists: unknown): object {
  return exists
    ? { readOnly: true, variant: "filled" }
    : { required: true, autoComplete: "off", autoCapitalize: "none", "data-autofocus": true };
}
