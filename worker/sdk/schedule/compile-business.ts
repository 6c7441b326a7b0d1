import { inspect } from "node:util";
import type { BusinessSchedule } from "./business.ts";
import { parseCron } from "./cron.ts";
import type { CompiledTimetable } from "./timetable.ts";

/** A shift lists a day's firings one by one. */
const MOST_SHIFTED_A_DAY = 100;
const EXAMPLE = 'as in businessDays("tokyo", "0 18 * * *")';

function readNth(nth: unknown): number[] {
  const places = [nth].flat().map((place) => (place === "last" ? -1 : place));
  const isPlace = (place: unknown): place is number =>
    Number.isInteger(place) && place !== 0 && Math.abs(Number(place)) <= 31;
  if (places.length > 0 && places.every(isPlace)) return [...new Set(places)].sort((a, b) => a - b);
  throw new Error(
    `businessDays(): nth must be 1 to 31, -1 to -31 to count from the month's end, "last", or a list of those, ` +
      `not ${inspect(nth)}.`,
  );
}

function checkShift(shift: unknown, expressions: string[]): void {
  if (shift !== "before" && shift !== "after") {
    throw new Error(`businessDays(): shift must be "before" or "after", not ${inspect(shift)}.`);
  }
  for (const { fields } of expressions.flatMap(parseCron)) {
    const count = fields.hour.values.length * fields.minute.values.length * fields.second.values.length;
    if (count <= MOST_SHIFTED_A_DAY) continue;
    throw new Error(
      `businessDays(): shift takes a cron text that fires at most ${MOST_SHIFTED_A_DAY} times a day, not ${count}.`,
    );
  }
}

function describeNth(nth: number[]): string {
  const name = (place: number): string => (place === -1 ? "last" : String(place));
  if (nth.length === 1 && nth[0] === -1) return "the last business day of the month";
  return `business day ${nth.map(name).join(", ")} of the month`;
}

export function compileBusinessDays(
  { calendar, cron, options }: BusinessSchedule,
  compileCrons: (texts: string[]) => CompiledTimetable,
): CompiledTimetable {
  if (typeof calendar !== "string" || !/^(?!\s)[^\p{Cc}\p{Cs}]{1,256}(?<!\s)$/u.test(calendar)) {
    throw new Error(`businessDays() takes a calendar's name first, ${EXAMPLE}, not ${inspect(calendar)}.`);
  }
  const texts = [cron].flat();
  const times = texts.length > 0 && texts.every((text) => typeof text === "string") && compileCrons(texts);
  if (!times || times.timetable.kind !== "cron") {
    throw new Error(`businessDays() takes a recurring cron text second, ${EXAMPLE}, not ${inspect(cron)}.`);
  }
  const { nth, shift, ...unknown } = Object(options) as BusinessSchedule["options"];
  if (typeof options !== "object" || Object.keys(unknown).length > 0) {
    throw new Error(`businessDays() takes { nth } or { shift } as its options, not ${inspect(options)}.`);
  }
  if (nth != null && shift != null) {
    throw new Error("businessDays(): the nth business day is never a day off, so leave out shift.");
  }

  const { expressions } = times.timetable;
  const timetable = { kind: "business", calendar, expressions } as const;
  if (nth != null) {
    const places = readNth(nth);
    return {
      timetable: { ...timetable, nth: places },
      summary: `${times.summary} on ${describeNth(places)} (${calendar})`,
    };
  }
  if (shift == null) return { timetable, summary: `${times.summary} on business days (${calendar})` };
  checkShift(shift, expressions);
  return {
    timetable: { ...timetable, shift },
    summary: `${times.summary}, or the business day ${shift} (${calendar})`,
  };
}
