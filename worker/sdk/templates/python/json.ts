import { fail } from "../errors.ts";
import { checkSize, joinWithin } from "../limits.ts";
import { order } from "./comparison.ts";
import { repr } from "./printing.ts";
import { asInteger, PyObject, resolve, typeName, type Value } from "./values.ts";

export interface JsonStyle {
  indent?: string;
  sortKeys?: boolean;
  keepUnicode?: boolean;
  separators?: string[];
}

/** An indent given as a width or as the text itself. */
export function asIndent(indent: Value | undefined): string | undefined {
  if (indent === undefined || indent === null) return undefined;
  return typeof indent === "string" ? indent : " ".repeat(checkSize(asInteger(indent)));
}

export function escapeUnicode(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Python's `json.dumps`. */
export function dumpJson(given: Value | undefined, style: JsonStyle, margin = "\n"): string {
  const value = resolve(given);
  if (value === null || typeof value === "boolean" || typeof value === "bigint") return String(value);
  if (typeof value === "number") return Number.isFinite(value) ? repr(value) : String(value);
  if (typeof value === "string") {
    return style.keepUnicode
      ? JSON.stringify(value)
      : JSON.stringify(value).replace(/[^ -~]/g, escapeUnicode);
  }
  if (value instanceof PyObject || typeof value === "function") {
    fail(`JSON has no form for ${typeName(value)}; turn it into text with | string`);
  }
  const [comma = style.indent === undefined ? ", " : ",", colon = ": "] = style.separators ?? [];
  const [inner, outer] = style.indent === undefined ? ["", ""] : [margin + style.indent, margin];
  checkSize(inner.length);
  const wrap = (open: string, body: string, close: string): string =>
    open + (body && inner + body + outer) + close;
  if (Array.isArray(value))
    return wrap(
      "[",
      joinWithin(value, comma + inner, (item) => dumpJson(item, style, inner)),
      "]",
    );
  const entries = style.sortKeys ? [...value].sort(([a], [b]) => order(a, b)) : value;
  const dumpKey = (key: Value): string =>
    dumpJson(typeof key === "string" ? key : dumpJson(key, style), style);
  return wrap(
    "{",
    joinWithin(entries, comma + inner, ([key, item]) => dumpKey(key) + colon + dumpJson(item, style, inner)),
    "}",
  );
}

/** Python's `json.loads`: keys keep their order, integers their digits, and 1.0 stays a float. */
export function loadJson(text: string, what: string): Value {
  // JavaScript moves keys that look like numbers to the front, so each key is parsed with a prefix.
  const prefixed = text
    .replace(/^\uFEFF/, "")
    .replace(/"([^"\\]*(?:\\.[^"\\]*)*)(?:"(\s*:)?|\\?$)/gs, (whole, key: string, colon?: string) =>
      colon ? `"_${key}":` : whole,
    );
  try {
    return JSON.parse(prefixed, (_key, value: Value, context?: { source?: string }): Value => {
      if (typeof value === "number" && context?.source?.match(/^-?\d+$/)) return BigInt(context.source);
      if (value === null || typeof value !== "object" || Array.isArray(value)) return value;
      return new Map(Object.entries(value).map(([key, item]) => [key.slice(1), item as Value]));
    }) as Value;
  } catch {
    // The parser's own message quotes the text, which may be a secret.
    return fail(`${what} is not valid JSON`);
  }
}
