// iCalendar (RFC 5545): every day that an event covers.
import ICAL from "ical.js";
import {
  CalendarFileError,
  FIRST_YEAR,
  LAST_YEAR,
  type ListedDay,
  oneLine,
  quoted,
  type ReadOptions,
} from "./days.ts";
import { type CalendarEvent, dayOf, readEvent, type Span } from "./events.ts";
import { isEndless, ruleExpander } from "./recurrence.ts";

interface Entry {
  component: ICAL.Component;
  line: number;
  name: string;
  uid: string;
}

const YEARS_AHEAD = 10;
const DAY_MS = 86_400_000;

export function isICalendar(text: string): boolean {
  return /^\s*BEGIN:VCALENDAR/i.test(text);
}

/** Lines are folded by bytes, so a fold may split a character. This moves it behind the character. */
export function mendFolds(bytes: Uint8Array): Uint8Array {
  const raw = Buffer.from(bytes).toString("latin1");
  if (!isICalendar(raw.replace(/^\xef\xbb\xbf/, ""))) return bytes;
  return Buffer.from(raw.replace(/(\r?\n[ \t])([\x80-\xbf]+)/g, "$2$1"), "latin1");
}

function parseCalendars(text: string): ICAL.Component[] {
  try {
    const parsed = ICAL.parse(text.trim().replace(/^((?:BEGIN|END):\w+)[ \t]+$/gim, "$1")) as unknown[];
    return (typeof parsed[0] === "string" ? [parsed] : parsed).map(
      (jCal) => new ICAL.Component(jCal as unknown[]),
    );
  } catch (error) {
    const reason =
      error instanceof TypeError ? "a line stands outside BEGIN and END" : (error as Error).message;
    throw new CalendarFileError(`The file is not valid iCalendar: ${reason.slice(0, 200).toWellFormed()}`);
  }
}

function readEntries(text: string): Entry[] {
  const lines = text.split("\n").flatMap((line, index) => (/^BEGIN:VEVENT\s*$/i.test(line) ? index + 1 : []));
  const components = parseCalendars(text).flatMap((calendar) => calendar.getAllSubcomponents("vevent"));
  if (components.length !== lines.length)
    throw new CalendarFileError("The file is not valid iCalendar: its BEGIN and END lines don't match.");
  return components.map((component, index) => ({
    component,
    line: lines[index] ?? 0,
    name: oneLine(String(component.getFirstProperty("summary")?.jCal[3] ?? "")),
    uid: String(component.getFirstProperty("uid")?.jCal[3] ?? `line ${lines[index]}`),
  }));
}

function about<Result>({ name, line }: Entry, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw new CalendarFileError(
      `The event ${name ? `${quoted(name)} ` : ""}can't be read: ${(error as Error).message}.`,
      line,
    );
  }
}

function isCancelled({ component }: Entry): boolean {
  return /^cancell?ed$/i.test(String(component.getFirstPropertyValue("status")).trim());
}

/** The day of its series that an entry moves, renames or cancels. */
function replacedDay(entry: Entry): string | undefined {
  const id = entry.component.getFirstProperty("recurrence-id");
  return about(entry, () => {
    if (id?.getFirstParameter("range")) throw new Error("RANGE is not supported. Split the series in two");
    return id ? dayOf(id.jCal[3], entry.component) : undefined;
  });
}

/**
 * Holidays such as Easter are listed year by year. If the rules went on beyond those, the calendar would seem to cover
 * years in which it lacks some.
 */
function defaultLastYear(events: CalendarEvent[]): number {
  const thisYear = new Date().getUTCFullYear();
  const lastListed = events
    .flatMap((event) => (event.rules.length > 0 ? event.added : [event, ...event.added]))
    .reduce((latest, { day }) => Math.max(latest, parseInt(day)), 0);
  return lastListed >= thisYear ? lastListed : thisYear + YEARS_AHEAD;
}

export function* readICalendar(text: string, { untilYear, onRemark }: ReadOptions): Generator<ListedDay> {
  if (untilYear !== undefined && !(untilYear >= FIRST_YEAR && untilYear <= LAST_YEAR))
    throw new CalendarFileError(`Give --until-year a year from ${FIRST_YEAR} to ${LAST_YEAR}.`);
  const entries = readEntries(text).map((entry) => ({ ...entry, replaces: replacedDay(entry) }));
  const replaced = new Set(entries.map(({ uid, replaces }) => `${replaces} ${uid}`));
  const series = new Map(entries.filter(({ replaces }) => !replaces).map((entry) => [entry.uid, entry]));
  const events = entries
    .map((entry) => ({ entry, whole: (entry.replaces && series.get(entry.uid)) || entry }))
    .filter(({ entry, whole }) => !isCancelled(entry) && !isCancelled(whole))
    .map(({ entry, whole }) => ({
      ...entry,
      ...about(entry, () => readEvent(entry.component)),
      name: entry.name || whole.name,
    }));

  const lastYear = untilYear ?? defaultLastYear(events.filter(({ replaces }) => !replaces));
  if (untilYear === undefined && events.some(({ rules }) => rules.some(isEndless)))
    onRemark?.(
      `Events that repeat without an end are taken until the end of ${lastYear}. --until-year changes that.`,
    );

  const expand = ruleExpander();
  for (const event of events) {
    const { line, name, uid, length, replaces } = event;
    const repeats = about(event, () => event.rules.flatMap((rule) => expand(rule, event.day, lastYear)));
    const excepted = new Set(event.excepted);
    const spans: Span[] = replaces
      ? [event]
      : [...[...new Set([event.day, ...repeats])].map((day) => ({ day, length })), ...event.added].filter(
          ({ day }) => !excepted.has(day) && !replaced.has(`${day} ${uid}`),
        );
    for (const span of spans) {
      for (let offset = 0; offset < span.length; offset++)
        yield {
          line,
          name,
          day: new Date(Date.parse(span.day) + offset * DAY_MS).toISOString().slice(0, 10),
        };
    }
  }
}
