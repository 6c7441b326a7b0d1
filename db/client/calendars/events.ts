// An iCalendar event in whole days. Values are read from jCal, since ical.js's own times turn 30 February into March.
import ICAL from "ical.js";
import { DateTime, FixedOffsetZone, IANAZone, type Zone } from "luxon";
import { FIRST_YEAR, isoDay, LAST_YEAR, quoted } from "./days.ts";

export type Rule = Record<string, unknown> & { freq?: string; until?: string; count?: number };

/** A first day, and how many days there are. */
export interface Span {
  day: string;
  length: number;
}

export interface CalendarEvent extends Span {
  rules: Rule[];
  added: Span[];
  excepted: string[];
}

const DAY_SECONDS = 86_400;
const MOMENT = /^(\d{4})-(\d\d)-(\d\d)(?:T(?:::|(\d\d:\d\d:\d\d))(Z)?)?$/;

function isDayBoundary(moment: DateTime): boolean {
  return /^(00:00|23:59)/.test(moment.toISOTime() ?? "");
}

/** Each offset that a zone may have, where only the file defines it, as Outlook's "Tokyo Standard Time". */
function zonesOf(event: ICAL.Component): Zone[] {
  const start = event.getFirstProperty("dtstart") ?? event.getFirstProperty("recurrence-id");
  if (!start || !/T\d/.test(String(start.jCal[3]))) return [];
  const name = String(start.getFirstParameter("tzid") ?? event.parent.getFirstPropertyValue("x-wr-timezone"));
  if (IANAZone.create(name).isValid) return [IANAZone.create(name)];
  return event.parent
    .getAllSubcomponents("vtimezone")
    .filter((zone) => zone.getFirstPropertyValue("tzid") === name)
    .flatMap((zone) => zone.getAllSubcomponents())
    .map((period) => period.getFirstPropertyValue("tzoffsetto"))
    .filter((offset) => offset instanceof ICAL.UtcOffset)
    .map((offset) => FixedOffsetZone.instance(offset.toSeconds() / 60));
}

/** What the clock on the wall shows, held as UTC so that every day is as long as the next. */
function wallClock(value: unknown, event: ICAL.Component): DateTime {
  const [, year, month, day, time = "00:00:00", utc] = MOMENT.exec(String(value)) ?? [];
  const moment = DateTime.fromISO(`${isoDay(Number(year), Number(month), Number(day))}T${time}`, {
    zone: "utc",
  });
  if (!moment.isValid) {
    const written = String(value).replace(/T::$|[-:]/g, "");
    throw new Error(
      `${quoted(written)} is not a day from ${FIRST_YEAR} to ${LAST_YEAR}, written like 20270131`,
    );
  }
  const local = utc ? zonesOf(event).map((zone) => moment.setZone(zone)) : [];
  return (local.find(isDayBoundary) ?? local[0] ?? moment).setZone("utc", { keepLocalTime: true });
}

function valuesOf(event: ICAL.Component, name: string): unknown[] {
  return event.getAllProperties(name).flatMap((property) => property.jCal.slice(3) as unknown[]);
}

export function dayOf(value: unknown, event: ICAL.Component): string {
  return wallClock(value, event).toISODate() ?? "";
}

/** `end` is a moment or a duration. It is not included, but an event has at least its first day. */
function spanOf(start: unknown, end: unknown, event: ICAL.Component): Span {
  const from = wallClock(start, event);
  const until = /^[-+]?P/.test(String(end))
    ? from.plus({ seconds: ICAL.Duration.fromString(String(end)).toSeconds() })
    : wallClock(end ?? start, event);
  if (until < from) throw new Error("it ends before it starts");
  const isMarkedAllDay = /^true$/i.test(String(event.getFirstPropertyValue("x-microsoft-cdo-alldayevent")));
  const isWhole = from.hour + from.minute === 0 && isDayBoundary(until);
  if (!isWhole && !(isMarkedAllDay && !String(start).endsWith("Z")))
    throw new Error("it takes only part of a day. Make it an all-day event, or remove it");
  const length = Math.max(1, Math.round(until.diff(from).as("seconds") / DAY_SECONDS));
  return { day: from.toISODate() ?? "", length };
}

export function readEvent(event: ICAL.Component): CalendarEvent {
  const [start] = valuesOf(event, "dtstart");
  if (start === undefined) throw new Error("it has no DTSTART");
  if (event.hasProperty("exrule")) throw new Error("EXRULE is not supported. List the days in EXDATE");
  const span = spanOf(start, valuesOf(event, "dtend")[0] ?? valuesOf(event, "duration")[0], event);
  return {
    ...span,
    rules: (valuesOf(event, "rrule") as Rule[]).map(({ until, ...rule }) =>
      // Some programs write the year 9999 for "never".
      until === undefined || parseInt(until) > LAST_YEAR ? rule : { ...rule, until: dayOf(until, event) },
    ),
    added: valuesOf(event, "rdate").map((value) =>
      Array.isArray(value) ? spanOf(value[0], value[1], event) : { ...span, day: dayOf(value, event) },
    ),
    excepted: valuesOf(event, "exdate").map((value) => dayOf(value, event)),
  };
}
