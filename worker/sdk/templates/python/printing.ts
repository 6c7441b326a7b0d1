import { joinWithin } from "../limits.ts";
import { isTuple, PyObject, resolve, type Value } from "./values.ts";

/** Python's `str()`. */
export function show(given: Value | undefined): string {
  const value = resolve(given);
  if (typeof value === "string") return value;
  return value instanceof PyObject ? value.text() : repr(value);
}

/** Python's `repr()`. */
export function repr(given: Value | undefined): string {
  const value = resolve(given);
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value === "bigint") return String(value);
  if (typeof value === "number") return reprFloat(value);
  if (typeof value === "string") return reprText(value);
  if (typeof value === "function") return "<function>";
  if (value instanceof PyObject) return value.repr();
  if (value instanceof Map)
    return `{${joinWithin(value, ", ", ([key, item]) => `${repr(key)}: ${repr(item)}`)}}`;
  const items = joinWithin(value, ", ", repr);
  return isTuple(value) ? `(${items}${value.length === 1 ? "," : ""})` : `[${items}]`;
}

export function widenExponent(text: string): string {
  return text.replace(/(e[-+])(\d)$/, "$10$2");
}

function reprFloat(value: number): string {
  if (Number.isNaN(value)) return "nan";
  if (value < 0 || Object.is(value, -0)) return `-${reprFloat(-value)}`;
  if (value === Infinity) return "inf";
  if (value >= 1e16 || (value > 0 && value < 1e-4)) return widenExponent(value.toExponential());
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

const SHORT_ESCAPES: Record<string, string> = {
  "\n": "\\n",
  "\r": "\\r",
  "\t": "\\t",
  "\\": "\\\\",
  " ": " ",
};

function reprText(text: string): string {
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escaped = text.replace(/[\\\p{C}\p{Z}]/gu, (character) => {
    const hex = (character.codePointAt(0) ?? 0).toString(16);
    const [letter, width] = hex.length <= 2 ? ["x", 2] : hex.length <= 4 ? ["u", 4] : ["U", 8];
    return SHORT_ESCAPES[character] ?? `\\${letter}${hex.padStart(width, "0")}`;
  });
  return quote + escaped.replaceAll(quote, `\\${quote}`) + quote;
}
