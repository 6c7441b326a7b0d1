import { isLosslessNumber, isSafeNumber, LosslessNumber, stringify } from "lossless-json";
import { DateTime } from "luxon";
import { parseExactly } from "@/data/request.ts";

/** An entry of millrace.dags.params. Its rules are checked in SQL; here they only choose and describe a field. */
export interface Param {
  name: string;
  default?: unknown;
  type?: string[];
  enum?: unknown[];
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
  format?: "date" | "date-time" | "time" | "multiline";
  items?: { type: string };
  minItems?: number;
  maxItems?: number;
  examples?: unknown[];
  title?: string;
  description?: string;
}

export type Conf = Record<string, unknown>;

/** The fields whose value is typed. */
export type TextKind = "text" | "number" | "json" | NonNullable<Param["format"]>;
export type Kind = TextKind | "choice" | "switch" | "texts" | "numbers";

export const jsonOf = (value: unknown, indent?: number): string => stringify(value, undefined, indent) ?? "";

export function typeOf(value: unknown): string {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : isLosslessNumber(value) ? "number" : typeof value;
}

export function defaultsOf(params: Param[]): Conf {
  return Object.fromEntries(
    params.filter((param) => "default" in param).map((param) => [param.name, param.default]),
  );
}

/** A param that is only a default takes values like that default. */
function typesOf(param: Param): string[] {
  return param.type ?? (param.default == null ? ["string", "null"] : [typeOf(param.default)]);
}

const isNullable = (param: Param): boolean => typesOf(param).includes("null");

export function choicesOf(param: Param): unknown[] {
  return param.enum ?? [true, false, ...(isNullable(param) ? [null] : [])];
}

function listKind(param: Param): Kind {
  const sample: unknown[] = Array.isArray(param.default) ? param.default : [];
  const type = param.items?.type ?? (sample.length > 0 ? typeOf(sample[0]) : "string");
  return type === "string" ? "texts" : type === "number" || type === "integer" ? "numbers" : "json";
}

function declaredKind(param: Param): Kind {
  if (param.enum) return "choice";
  const types = new Set(typesOf(param).map((type) => (type === "integer" ? "number" : type)));
  types.delete("null");
  switch ([...types].join()) {
    case "boolean":
      // A switch can't show that nothing has been chosen.
      return "default" in param && !isNullable(param) ? "switch" : "choice";
    case "number":
      return "number";
    case "string":
      return param.format ?? "text";
    case "array":
      return listKind(param);
    default:
      return "json";
  }
}

const isOneLine = (value: unknown): value is string => typeof value === "string" && !/[\r\n]/.test(value);

function canShow(kind: Kind, param: Param, value: unknown): boolean {
  const isText = (pattern: RegExp): boolean => typeof value === "string" && pattern.test(value);
  if (kind === "choice") return choicesOf(param).some((choice) => jsonOf(choice) === jsonOf(value));
  if (value === null) return isNullable(param);
  const checks: Record<Exclude<Kind, "choice">, boolean> = {
    json: true,
    switch: typeof value === "boolean",
    number: typeOf(value) === "number",
    text: isOneLine(value),
    multiline: typeof value === "string",
    date: isText(/^\d{4}-\d\d-\d\d$/),
    time: isText(/^\d\d:\d\d:\d\d$/),
    "date-time": isText(/^\d{4}-\d\d-\d\dT.+(Z|[+-]\d\d:\d\d)$/),
    texts: Array.isArray(value) && value.every((item) => isOneLine(item) && item !== ""),
    numbers: Array.isArray(value) && value.every((item) => typeOf(item) === "number"),
  };
  return checks[kind];
}

/** The field for a param. A value that it could not show faithfully gets a plainer one. */
export function kindOf(param: Param, value: unknown): Kind {
  const kind = declaredKind(param);
  if (value === undefined || canShow(kind, param, value)) return kind;
  return kind === "text" && typeof value === "string" ? "multiline" : "json";
}

export function textOf(kind: TextKind, value: unknown, zone: string): string {
  if (kind === "json") return jsonOf(value, 2);
  if (typeof value !== "string") return value == null ? "" : jsonOf(value);
  if (kind !== "date-time") return value;
  const shortest = { includeOffset: false, suppressSeconds: true, suppressMilliseconds: true };
  return DateTime.fromISO(value, { zone }).toISO(shortest) ?? "";
}

export type Fault = "notNumber" | "notJson" | "notDate";
export type Reading = { value: unknown; fault?: undefined } | { value?: undefined; fault: Fault };

/** Takes the full-width digits of a Japanese keyboard too. A comma is refused, since it means 1,5 or 1,500. */
export function readNumber(typed: string): Reading {
  const [, sign, whole = "", fraction = "", exponent = ""] =
    /^([+-]?)(?=\.?\d)0*(\d*)(?:\.(\d*))?(e[+-]?\d+)?$/i.exec(typed.normalize("NFKC").trim()) ?? [];
  if (sign === undefined) return { fault: "notNumber" };
  const text = `${sign === "-" ? sign : ""}${whole || "0"}${fraction && `.${fraction}`}${exponent}`;
  return { value: isSafeNumber(text) ? Number(text) : new LosslessNumber(text) };
}

export function readJson(text: string): Reading {
  try {
    return { value: parseExactly(text) };
  } catch {
    return { fault: "notJson" };
  }
}

export function readMoment(text: string, zone: string): Reading {
  const value = DateTime.fromISO(text, { zone }).toISO({ suppressMilliseconds: true });
  return value ? { value } : { fault: "notDate" };
}

/** What was typed, as a value. Undefined leaves the param out, so that its default applies. */
export function readText(kind: TextKind, param: Param, text: string, zone: string): Reading {
  const isFree = kind === "text" || kind === "multiline";
  if (isFree ? text === "" : text.trim() === "") {
    if (!("default" in param)) return { value: undefined };
    return { value: isNullable(param) ? null : isFree ? "" : undefined };
  }
  if (kind === "number") return readNumber(text);
  if (kind === "json") return readJson(text);
  if (kind === "date-time") return readMoment(text, zone);
  return { value: kind === "time" && text.length === 5 ? `${text}:00` : text };
}
