import { inspect } from "node:util";
import { Duration } from "luxon";
import type { Span } from "./options.ts";

const LONGEST_MS = Duration.fromObject({ years: 100 }).toMillis();

function parse(span: unknown): number {
  if (typeof span !== "object" || span === null || Object.keys(span).length === 0) return NaN;
  try {
    return Duration.fromDurationLike(span).toMillis();
  } catch {
    return NaN;
  }
}

/** What is wrong with a duration, as the end of a sentence that starts with its name. */
export function durationFault(span: unknown, { mayBeNegative = false } = {}): string | undefined {
  if (typeof span === "number")
    return `needs a unit. Write it as { seconds: ${span} } or { minutes: ${span} }`;
  const ms = parse(span);
  if (Number.isNaN(ms)) return `must be a duration such as { minutes: 5 }, not ${inspect(span)}`;
  if (ms < 0 && !mayBeNegative) return "can't be negative";
  return Math.abs(ms) > LONGEST_MS ? "can't be longer than 100 years" : undefined;
}

export function toMilliseconds(span: Span): number {
  return Math.ceil(parse(span));
}
