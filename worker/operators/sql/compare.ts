// Compares a database's numbers exactly, since a count or a sum may have more digits than JavaScript's.

export type Bound = number | string;

/** `units` × 10^`exponent`. */
interface Decimal {
  units: bigint;
  exponent: number;
}

function toDecimal(value: Bound): Decimal | undefined {
  const [, whole, fraction = "", exponent = "0"] =
    /^([-+]?\d+)(?:\.(\d*))?(?:e([-+]?\d{1,3}))?$/i.exec(String(value).trim()) ?? [];
  return whole === undefined
    ? undefined
    : { units: BigInt(whole + fraction), exponent: Number(exponent) - fraction.length };
}

function unitsAt({ units, exponent }: Decimal, finest: number): bigint {
  return units * 10n ** BigInt(exponent - finest);
}

/**
 * The sign of `value` less `bound`, with the bound moved by `share` of its size. Text, such as a date, is compared as
 * text. NaN when one is a number and the other is not.
 */
function compare(value: Bound, bound: Bound, share = 0): number {
  const [left, right, factor] = [value, bound, share].map(toDecimal);
  if (!left && !right) return value < bound ? -1 : Number(value > bound);
  if (!left || !right || !factor) return NaN;
  const size = right.units < 0n ? -right.units : right.units;
  const shift = { units: size * factor.units, exponent: right.exponent + factor.exponent };
  const finest = Math.min(left.exponent, right.exponent, shift.exponent);
  return Math.sign(Number(unitsAt(left, finest) - unitsAt(right, finest) - unitsAt(shift, finest)));
}

export interface Bounds {
  equalTo?: Bound;
  greaterThan?: Bound;
  geqTo?: Bound;
  lessThan?: Bound;
  leqTo?: Bound;
  /** Widens each bound by this share of it: 0.1 is 10%. */
  tolerance?: number;
}

const TESTS = {
  equalTo: ["", (low, high) => low >= 0 && high <= 0],
  greaterThan: ["over ", (low) => low > 0],
  geqTo: ["at least ", (low) => low >= 0],
  lessThan: ["under ", (_low, high) => high < 0],
  leqTo: ["at most ", (_low, high) => high <= 0],
} satisfies Record<string, [string, (low: number, high: number) => boolean]>;

export function checkBounds(subject: string, { tolerance = 0, ...bounds }: Bounds): void {
  const names = Object.keys(TESTS);
  const stranger = Object.keys(bounds).find((name) => !names.includes(name));
  if (stranger !== undefined)
    throw new Error(`${subject} has "${stranger}". There are: ${names.join(", ")}, tolerance.`);
  const values: unknown[] = Object.values(bounds);
  if (values.length === 0 || values.some((bound) => typeof bound !== "string" && !Number.isFinite(bound)))
    throw new Error(`${subject} needs a number or text for one of: ${names.join(", ")}.`);
  if (!(Number.isFinite(tolerance) && tolerance >= 0))
    throw new Error(`The tolerance of ${subject} must be a share, such as 0.1.`);
}

/** What is wrong with the value, as the end of a sentence. */
export function boundsFault(value: string | null, { tolerance = 0, ...bounds }: Bounds): string | undefined {
  for (const [name, bound] of Object.entries(bounds)) {
    const [words, holds] = TESTS[name as keyof typeof TESTS];
    if (value !== null && holds(compare(value, bound, -tolerance), compare(value, bound, tolerance)))
      continue;
    return `is ${value ?? "NULL"}, and should be ${words}${bound}${tolerance ? ` (give or take ${tolerance} of it)` : ""}`;
  }
  return undefined;
}
