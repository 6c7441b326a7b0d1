// An operator's options are checked twice by these rules: as written at load, and with their values when it runs.
import { DateTime } from "luxon";
import { durationFault } from "./durations.ts";
import { isPlainObject, preview } from "./json.ts";
import type { Markup } from "./markup.ts";
import type { TemplateTarget } from "./templates/scope.ts";

function expecting(
  expected: string,
  accepts: (value: unknown) => boolean,
): (value: unknown) => string | undefined {
  return (value) => (accepts(value) ? undefined : `must be ${expected}, not ${preview(value)}`);
}

const FAULT_FINDERS = {
  text: expecting("text", (value) => typeof value === "string"),
  texts: expecting("text or a list of texts", (value) =>
    [value].flat().every((one) => typeof one === "string"),
  ),
  number: expecting("a number", Number.isFinite),
  integers: expecting("a whole number or a list of them", (value) => [value].flat().every(Number.isInteger)),
  boolean: expecting("true or false", (value) => typeof value === "boolean"),
  duration: (value: unknown) => durationFault(value),
  offset: (value: unknown) => durationFault(value, { mayBeNegative: true }),
  moment: expecting(
    "ISO text, a Date or a DateTime",
    (value) => typeof value === "string" || value instanceof Date || DateTime.isDateTime(value),
  ),
  object: expecting("an object", isPlainObject),
  function: expecting("a function", (value) => typeof value === "function"),
  any: () => undefined,
} satisfies Record<string, (value: unknown) => string | undefined>;

type Language = Exclude<TemplateTarget, "text">;

export interface OptionSpec {
  /** An "offset" is a duration that may be negative. */
  kind: keyof typeof FAULT_FINDERS;
  required?: boolean;
  /**
   * The option's texts are code in this language: values in their templates are quoted, and no reference can stand in
   * for one. A function chooses it when the task runs, and can read the task's other options.
   */
  language?: Language | ((option: (name: string) => Promise<unknown>) => Promise<Language>);
  /** The option's texts, at any depth, are in this format, which writes the values that go into them. */
  markup?: Markup;
  /** A value that is a relative path with one of these endings names a file, which holds the template. */
  scriptExtensions?: readonly string[];
  /** The value is the path of a file that is stored with the version, and is no template. */
  isStoredFile?: boolean;
  /** The value is the id of a DAG that the task starts or waits for, which the graph of DAGs then shows. */
  namesDag?: "triggers" | "awaits";
  /** Other names that people try, which get an error that names this one. */
  knownAs?: readonly string[];
}

export function optionFault(name: string, spec: OptionSpec, value: unknown): string | undefined {
  if (value == null) return spec.required ? `${name} is required.` : undefined;
  const fault = FAULT_FINDERS[spec.kind](value);
  return fault && `${name} ${fault}.`;
}

export function hasTemplate(value: unknown): value is `${string}{${string}` {
  return typeof value === "string" && /\{[{%#]/.test(value);
}

/** `load.sh` and `./sql/load.sh` name scripts. `bash load.sh` and `/opt/load.sh` are commands. */
export function namesScript(spec: OptionSpec, value: unknown): value is string {
  return (
    typeof value === "string" &&
    spec.scriptExtensions?.some((extension) => value.toLowerCase().endsWith(extension)) === true &&
    /^(?![/~])[^\s$`"'\\;&|<>(){}*?=]+$/.test(value)
  );
}
