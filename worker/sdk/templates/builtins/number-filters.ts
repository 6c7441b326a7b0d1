import { fail } from "../errors.ts";
import { operate } from "../python/arithmetic.ts";
import { order } from "../python/comparison.ts";
import { toFixed } from "../python/formatting.ts";
import { type Given, type Method, method } from "../python/functions.ts";
import { asInteger, asNumber, asText, isNumeric, isTrue, resolve, type Value } from "../python/values.ts";

function toFloat(given: Value): number | undefined {
  const value = resolve(given);
  if (isNumeric(value)) return Number(value);
  if (typeof value !== "string") return undefined;
  const text = value
    .trim()
    .replace(/(?<=\d)_(?=\d)/g, "")
    .replace(/inf(inity)?$/i, "Infinity");
  return /^[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|Infinity|nan)$/i.test(text) ? Number(text) : undefined;
}

const BASE_PREFIXES: Record<number, string> = { 2: "0b", 8: "0o", 16: "0x" };

function toInteger(given: Value, base: number): bigint | undefined {
  const value = resolve(given);
  if (typeof value === "bigint") return value;
  if (typeof value === "string") {
    const [, sign, body = ""] = /^([-+]?)(\w+)$/.exec(value.trim().toLowerCase()) ?? [];
    const prefix = BASE_PREFIXES[base] ?? "";
    const digits = [...body.slice(body.startsWith(prefix) ? prefix.length : 0).replaceAll("_", "")].map(
      (digit) => parseInt(digit, base),
    );
    if (digits.length > 0 && digits.length <= 4300 && !digits.includes(NaN)) {
      return (
        digits.reduce((sum, digit) => sum * BigInt(base) + BigInt(digit), 0n) * (sign === "-" ? -1n : 1n)
      );
    }
  }
  const float = toFloat(value);
  return float !== undefined && Number.isFinite(float) ? BigInt(Math.trunc(float)) : undefined;
}

function round(value: Value, precision: Given, how: Given): Value {
  const [number, digits, direction] = [asNumber(value), asInteger(precision ?? 0n), asText(how ?? "common")];
  if (direction === "ceil" || direction === "floor")
    return Math[direction](number * 10 ** digits) / 10 ** digits + 0;
  if (direction !== "common") fail("round's method must be 'common', 'ceil' or 'floor'");
  if (typeof value !== "number") return roundInteger(BigInt(value as bigint), digits);
  if (!Number.isFinite(number) || digits > 100) return number;
  const size = Math.abs(number);
  // A fraction only breaks a tie.
  const tenths = BigInt(Math.trunc(size)) * 10n + BigInt(!Number.isInteger(size));
  const rounded = Number(digits >= 0 ? toFixed(size, digits) : roundInteger(tenths, digits - 1) / 10n);
  return number < 0 || Object.is(number, -0) ? -rounded : rounded;
}

/** A tie goes to the even digit. */
function roundInteger(value: bigint, digits: number): bigint {
  if (digits >= 0) return value;
  if (value < 0n) return -roundInteger(-value, digits);
  const unit = operate("**", 10n, BigInt(-digits)) as bigint;
  const [units, twiceRest] = [value / unit, (value % unit) * 2n];
  return (units + BigInt(twiceRest > unit || (twiceRest === unit && units % 2n === 1n))) * unit;
}

function fileSize(value: Value, binary: Given): string {
  const bytes = toFloat(value) ?? asNumber(value);
  const base = isTrue(binary) ? 1024 : 1000;
  if (bytes < base) return bytes === 1 ? "1 Byte" : `${Math.trunc(bytes)} Bytes`;
  let power = 1;
  while (power < 8 && bytes >= base ** (power + 1)) power++;
  const prefix = " kMGTPEZY".charAt(power);
  return `${toFixed(bytes / base ** power, 1)} ${base === 1024 ? `${prefix.toUpperCase()}i` : prefix}B`;
}

export const NUMBER_FILTERS: Record<string, Method<Value>> = {
  int: method(
    "default base",
    (value, fallback = 0n, base) => toInteger(value, asInteger(base ?? 10n)) ?? fallback,
  ),
  float: method("default", (value, fallback = 0) => toFloat(value) ?? fallback),
  abs: method("", (value) =>
    typeof value === "number"
      ? Math.abs(value)
      : order(value, operate("*", value, 0n)) < 0
        ? operate("*", value, -1n)
        : typeof value === "boolean"
          ? BigInt(value)
          : value,
  ),
  round: method("precision method", round),
  filesizeformat: method("binary", fileSize),
};
