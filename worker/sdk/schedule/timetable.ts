import { inspect } from "node:util";
import { Duration } from "luxon";
import { customTimetableOf, type TimetableSpec } from "../schedule.ts";
import type { BusinessSchedule } from "./business.ts";
import { compileBusinessDays } from "./compile-business.ts";
import { normalizeCron, parseCron } from "./cron.ts";
import { readMoment } from "./moments.ts";

export interface CompiledTimetable {
  timetable: TimetableSpec;
  summary: string;
}

const MOST_DATES = 10_000;

/** Many DAGs share a schedule, and finding its next firing is slow. */
const usableCrons = new Set<string>();

function compileCron(text: string): string {
  try {
    const expression = normalizeCron(text);
    if (usableCrons.has(expression)) return expression;
    if (!parseCron(expression).every((parser) => parser.hasNext())) throw new Error("it never fires");
    usableCrons.add(expression);
    return expression;
  } catch (error) {
    const message = (error as Error).message;
    const reason = /explicit day of month/.test(message)
      ? "it never fires, as the month has no such day"
      : message;
    throw new Error(
      `schedule ${inspect(text)} is not a usable cron text: ${reason}. ` +
        `For example, "30 9 * * MON-FRI" is 09:30 on weekdays, and { hours: 6 } is a fixed interval.`,
      { cause: error },
    );
  }
}

function compileCrons(texts: string[]): CompiledTimetable {
  const summary = texts
    .map((text) => text.trim().replace(/^@.*/, (preset) => preset.toLowerCase()))
    .join(" | ");
  if (summary === "@once") return { timetable: { kind: "once" }, summary };
  if (texts.some((text) => /@once/i.test(text))) throw new Error("schedule: @once can't be one of several.");
  return { timetable: { kind: "cron", expressions: [...new Set(texts.map(compileCron))].sort() }, summary };
}

function compileDates(moments: unknown, zone: string): CompiledTimetable {
  if (!Array.isArray(moments) || moments.length === 0 || moments.length > MOST_DATES) {
    throw new Error(
      `dates() needs a list of 1 to ${MOST_DATES} dates, such as ["2031-01-31", "2031-04-30"].`,
    );
  }
  const dates = [...new Set(moments.map((moment) => readMoment("In dates(),", moment, zone)))].sort();
  return {
    timetable: { kind: "dates", dates },
    summary: dates.length === 1 ? "1 date" : `${dates.length} dates`,
  };
}

function readDuration(value: object): Duration {
  try {
    return Duration.fromDurationLike(value);
  } catch (error) {
    throw new Error(
      `schedule ${inspect(value)} is neither a duration such as { hours: 6 } nor a timetable with next(): ` +
        `${(error as Error).message}.`,
      { cause: error },
    );
  }
}

function compileInterval(value: object): CompiledTimetable {
  const duration = readDuration(value);
  const months = duration.years * 12 + duration.quarters * 3 + duration.months;
  const allDays = duration.weeks * 7 + duration.days;
  const days = Math.trunc(allDays);
  const hours = (allDays - days) * 24 + duration.hours;
  const milliseconds = Math.round(
    ((hours * 60 + duration.minutes) * 60 + duration.seconds) * 1000 + duration.milliseconds,
  );
  const isLongEnough = months + days > 0 || milliseconds >= 1000;
  const isSound = Number.isInteger(months) && Math.min(months, days, milliseconds) >= 0;
  if (!isLongEnough || !isSound || duration.as("years") > 100) {
    throw new Error(
      `schedule ${inspect(duration.toObject())} must be from one second to 100 years long, ` +
        `with no negative part and no fraction of a month.`,
    );
  }
  return {
    timetable: { kind: "interval", months, days, milliseconds },
    summary: `every ${duration.reconfigure({ locale: "en" }).toHuman()}`,
  };
}

/** Checks a TimeSchedule. */
export function compileTimetable(schedule: unknown, zone: string): CompiledTimetable {
  if (typeof schedule === "string") return compileCrons([schedule]);
  if (Array.isArray(schedule)) {
    if (schedule.length > 0 && schedule.every((item) => typeof item === "string"))
      return compileCrons(schedule);
    throw new Error(
      "A list in schedule holds either cron texts or assets. To combine them, write assetsOrTime(assets, cron).",
    );
  }
  if (typeof schedule === "number") {
    throw new Error(
      `schedule ${schedule} has no unit. Write { minutes: ${schedule} } or { seconds: ${schedule} }.`,
    );
  }
  if (typeof schedule !== "object" || schedule === null || schedule instanceof Date) {
    throw new Error(
      `schedule ${inspect(schedule)} is not a schedule. Use a cron text, a duration such as { hours: 6 }, ` +
        `dates([...]), businessDays(...), assets, or a timetable with next().`,
    );
  }
  if ("kind" in schedule && schedule.kind === "businessDays") {
    return compileBusinessDays(schedule as BusinessSchedule, compileCrons);
  }
  const custom = customTimetableOf(schedule);
  if (custom) {
    const { summary } = custom;
    if (typeof summary === "string" && summary.trim())
      return { timetable: { kind: "custom", summary }, summary };
    throw new Error(
      'A custom timetable needs a summary, such as "after each workday", to show as the schedule.',
    );
  }
  return "dates" in schedule ? compileDates(schedule.dates, zone) : compileInterval(schedule);
}
