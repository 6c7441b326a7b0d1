// Parsers for commander, which names the flag or argument in front of their messages.
import { InvalidArgumentError } from "commander";

const LARGEST_INTEGER = 2 ** 31 - 1;

export function integerFrom(least: number): (text: string) => number {
  return (text) => {
    const value = /^\s*[-+]?\d+\s*$/.test(text) ? Number(text) : NaN;
    if (value >= least && value <= LARGEST_INTEGER) return value;
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${LARGEST_INTEGER}.`);
  };
}

/** `a,b`, and the flag may be repeated. */
export function nameList(text: string, earlier: string[] = []): string[] {
  const names = text
    .split(",")
    .map((name) => name.trim())
    .filter(Boolean);
  if (names.length === 0) throw new InvalidArgumentError("Give one or more names, with commas between them.");
  return [...new Set([...earlier, ...names])];
}

export function integerList(text: string, earlier: number[] = []): number[] {
  return [...earlier, ...nameList(text).map(integerFrom(-1))];
}

/** Text for a PostgreSQL interval, in which a unit alone is one of it. */
export function period(text: string): string {
  if (!/[a-z:]/i.test(text))
    throw new InvalidArgumentError("Give it with its unit, such as 30s or '2 hours'.");
  return /\d/.test(text) ? text : `1 ${text}`;
}

export function pattern(text: string): RegExp {
  try {
    return new RegExp(text);
  } catch (error) {
    throw new InvalidArgumentError(`${(error as Error).message}.`);
  }
}

/** One of these words, in any letter case. */
export function oneOf(...words: string[]): (text: string) => string {
  return (text) => {
    if (words.includes(text.toLowerCase())) return text.toLowerCase();
    throw new InvalidArgumentError(`Give one of ${words.join(", ")}.`);
  };
}

/** `key=value`, and the flag may be repeated. */
export function assignments(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const sign = text.indexOf("=");
  if (sign < 1) throw new InvalidArgumentError("Write it as key=value.");
  return { ...earlier, [text.slice(0, sign)]: text.slice(sign + 1) };
}
