import { Autocomplete, Select, Switch, TagsInput, Textarea, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { usePreferences } from "@/ui/preferences.tsx";
import { useT } from "./messages.ts";
import {
  choicesOf,
  type Fault,
  jsonOf,
  type Kind,
  kindOf,
  type Param,
  readNumber,
  readText,
  type TextKind,
  textOf,
} from "./params.ts";

/** What was typed in a field, which stays as typed while the JSON shows what it means. */
export interface Draft {
  kind: Kind;
  typed: string | string[];
  fault?: Fault;
}

interface Props {
  param: Param;
  value: unknown;
  draft: Draft | undefined;
  error: string | undefined;
  onChange: (value: unknown, draft?: Draft) => void;
}

function useRules(param: Param, kind: Kind): string[] {
  const t = useT();
  const { zone } = usePreferences();
  function range(least?: number, most?: number): string {
    const [min, max] = [String(least), String(most)];
    if (least === undefined) return most === undefined ? "" : t("atMost", { max });
    return most === undefined ? t("atLeast", { min }) : t("between", { min, max });
  }
  const [length, size] = [range(param.minLength, param.maxLength), range(param.minItems, param.maxItems)];
  return [
    kind === "number" && param.type?.includes("integer") && !param.type.includes("number") ? t("whole") : "",
    range(param.minimum, param.maximum),
    length && t("length", { range: length }),
    size && t("size", { range: size }),
    kind === "date-time" ? t("inZone", { zone }) : "",
    kind === "json" ? t("asJson") : "",
  ].filter(Boolean);
}

const wordsOf = (value: unknown): string => (typeof value === "string" ? value : jsonOf(value));
const inputTypes: Partial<Record<Kind, string>> = {
  date: "date",
  time: "time",
  "date-time": "datetime-local",
};

export function ParamField({ param, value, draft, error, onChange }: Props): ReactNode {
  const t = useT();
  const { zone } = usePreferences();
  const kind = draft?.kind ?? kindOf(param, value);
  const description = [param.description, ...useRules(param, kind)].filter(Boolean).join(" · ");
  const shared = { label: param.title ?? param.name, description: description || undefined, error };
  const input = { ...shared, withAsterisk: !("default" in param), "aria-required": !("default" in param) };
  // A param that the JSON leaves out gets its default.
  const effective = value === undefined ? param.default : value;
  const examples = [...new Set(param.examples?.flat().map(wordsOf))];

  if (kind === "switch") {
    return (
      <Switch
        {...shared}
        checked={effective === true}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
    );
  }

  if (kind === "choice") {
    const choices = new Map(choicesOf(param).map((choice) => [jsonOf(choice), choice]));
    const names: Record<string, string> = { true: t("yes"), false: t("no"), null: t("none") };
    return (
      <Select
        {...input}
        placeholder={t("choose")}
        searchable={choices.size > 8}
        allowDeselect={false}
        data={[...choices].map(([json, choice]) => ({ value: json, label: names[json] ?? wordsOf(choice) }))}
        value={effective === undefined ? null : jsonOf(effective)}
        onChange={(json) => onChange(choices.get(json ?? ""))}
      />
    );
  }

  if (kind === "texts" || kind === "numbers") {
    return (
      <TagsInput
        {...input}
        allowDuplicates
        splitChars={["\n"]}
        placeholder={t("addItem")}
        data={examples}
        // One Enter too many must not start the run.
        onKeyDown={(event) => {
          const box = event.currentTarget;
          const hasNothing = !box.value.trim() && !box.getAttribute("aria-activedescendant");
          if (event.key === "Enter" && hasNothing) event.preventDefault();
        }}
        value={draft ? [draft.typed].flat() : Array.isArray(effective) ? effective.map(wordsOf) : []}
        onChange={(typed) => {
          if (kind === "texts") return onChange(typed);
          const readings = typed.map(readNumber);
          const fault = readings.find((reading) => reading.fault)?.fault;
          onChange(fault ? value : readings.map((reading) => reading.value), { kind, typed, fault });
        }}
      />
    );
  }

  function type(textKind: TextKind, typed: string): void {
    const { value: read, fault } = readText(textKind, param, typed, zone);
    onChange(fault ? value : read, { kind, typed, fault });
  }
  const field = {
    ...input,
    value: String(draft?.typed ?? textOf(kind, effective, zone)),
    placeholder: value === undefined ? textOf(kind, param.default, zone) : undefined,
  };

  if (kind === "json" || kind === "multiline") {
    return (
      <Textarea
        {...field}
        autosize
        minRows={2}
        maxRows={12}
        spellCheck={kind !== "json"}
        styles={{
          input: { fontFamily: kind === "json" ? "var(--mantine-font-family-monospace)" : undefined },
        }}
        onChange={(event) => type(kind, event.currentTarget.value)}
      />
    );
  }
  if (examples.length > 0 && !inputTypes[kind])
    return <Autocomplete {...field} data={examples} onChange={(typed) => type(kind, typed)} />;
  return (
    <TextInput
      {...field}
      type={inputTypes[kind]}
      step={inputTypes[kind] && "any"}
      inputMode={kind === "number" && (param.minimum ?? -1) >= 0 ? "decimal" : undefined}
      styles={{ wrapper: { maxWidth: kind === "text" ? undefined : 240 } }}
      onChange={(event) => type(kind, event.currentTarget.value)}
    />
  );
}
