// Reads other systems' JSON, whose numbers may have more digits than JavaScript's.

export interface ParseJsonOptions {
  /** What stands for a number that would lose digits. Default: its text. */
  inexact?: (text: string) => unknown;
  /** The writer's fractions are exact, so `0.10000000000000001` is not just a long spelling of the float 0.1. */
  hasDecimals?: boolean;
}

/** As many as any float needs. */
const FLOAT_DIGITS = 17;

function digitsOf(number: string): string {
  return number.replace(/e.*|\D/gi, "").match(/[1-9](\d*[1-9])?/)?.[0] ?? "";
}

function isKept(number: number, text: string, hasDecimals: boolean): boolean {
  if (!/[.e]/i.test(text)) return Number.isSafeInteger(number);
  if (!Number.isFinite(number)) return false;
  const digits = digitsOf(text);
  if (digits === digitsOf(String(number))) return true;
  return (
    !hasDecimals && digits.length <= FLOAT_DIGITS && digits === digitsOf(number.toPrecision(digits.length))
  );
}

/** `JSON.parse`, except that no number is changed. */
export function parseJson(
  text: string,
  { inexact = String, hasDecimals = false }: ParseJsonOptions = {},
): unknown {
  return JSON.parse(text, (_key, value: unknown, { source = "" }: { source?: string } = {}) =>
    typeof value !== "number" || isKept(value, source, hasDecimals) ? value : inexact(source),
  );
}
