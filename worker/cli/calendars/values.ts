// The arguments and flags of the calendar commands.
import { type Command, InvalidArgumentError } from "commander";
import { readSpelling } from "../../../db/client/calendars/spellings.ts";
import { nameList } from "../input/values.ts";

const WEEK = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

export interface CoverageOptions {
  firstDay?: string;
  coversUntil?: string;
}

/** Any spelling that a file may have, as long as it can mean only one day. */
export function day(text: string): string {
  const spelling = readSpelling(text);
  const [only, ...others] = new Set(Object.values(spelling?.days ?? {}).filter(Boolean));
  if (only && others.length === 0 && !spelling?.hasTimeOfDay) return only;
  throw new InvalidArgumentError(
    `${others.length > 0 ? `It could be ${[only, ...others].join(" or ")}` : "It is not a day"}. Write it year first, like 2027-01-31.`,
  );
}

/** `sat,sun` or `6,7` as ISO days, or `none`. */
export function weekend(text: string): number[] {
  if (/^none$/i.test(text)) return [];
  return nameList(text.toLowerCase()).map((name) => {
    const named = name.length >= 2 ? WEEK.findIndex((known) => known.startsWith(name)) + 1 : 0;
    if (named > 0 || /^[1-7]$/.test(name)) return named || Number(name);
    throw new InvalidArgumentError("Give days such as sat,sun, or numbers from 1 for Monday to 7, or none.");
  });
}

export function weekendNames(days: number[]): string[] {
  return days.map((number) => WEEK[number - 1]?.slice(0, 3) ?? "");
}

export function withCoverageOptions(command: Command): Command {
  const dayOr = (boundless: string) => (text: string) => (/^none$/i.test(text) ? boundless : day(text));
  return command
    .option("--first-day <day>", "the first day that it answers for, or none", dayOr("-infinity"))
    .option("--covers-until <day>", "the last day that it answers for, or none", dayOr("infinity"));
}
