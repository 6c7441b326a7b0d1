import { DateTime, type DateTimeUnit } from "luxon";
import { fail } from "../errors.ts";
import { bind, type Given, type Method, method } from "../python/functions.ts";
import {
  asInteger,
  asNumber,
  asText,
  isTrue,
  namedTuple,
  PyObject,
  resolve,
  typeName,
  type Value,
} from "../python/values.ts";
import { describeDistance } from "./distance.ts";
import type { Moment } from "./moment.ts";
import { formatLikePendulum } from "./patterns.ts";
import { TimeDelta } from "./timedelta.ts";
import { asZone, TimeZone } from "./zone.ts";

export const FIELDS = ["year", "month", "day", "hour", "minute", "second", "microsecond"];
export const AMOUNTS = ["years", "months", "weeks", "days", "hours", "minutes", "seconds", "microseconds"];
const UNITS: DateTimeUnit[] = ["year", "quarter", "month", "week", "day", "hour", "minute", "second"];

export function asMoment(given: Given): Moment {
  const value = resolve(given);
  if (value instanceof PyObject && "at" in value) return value as Moment;
  return fail(
    `expected a date, but got ${typeName(value)}; use one such as logical_date, or macros.datetime.fromisoformat(text)`,
  );
}

/** Names the given numbers for luxon, which counts milliseconds where Python counts microseconds. */
export function luxonUnits(names: string[], values: Given[]): Record<string, number> {
  return Object.fromEntries(
    names.flatMap((name, index) => {
      if (values[index] === undefined || values[index] === null) return [];
      const amount = asNumber(values[index]);
      return [
        name.startsWith("micro")
          ? [name.replace("micro", "milli"), Math.trunc(amount / 1000)]
          : [name, amount],
      ];
    }),
  );
}

/** The microseconds that `luxonUnits` leaves out, if any were given. */
export function leftoverMicros(names: string[], values: Given[]): number | undefined {
  const value = values[names.findIndex((name) => name.startsWith("micro"))];
  return value === undefined || value === null ? undefined : asInteger(value) % 1000;
}

function shifter(direction: "plus" | "minus"): Method<Moment> {
  return (moment, args, keywords) => {
    const values = bind(AMOUNTS, args, keywords);
    const micros = (leftoverMicros(AMOUNTS, values) ?? 0) * (direction === "plus" ? 1 : -1);
    return moment.with(
      moment.at[direction](luxonUnits(AMOUNTS, values)),
      moment.type,
      moment.micros + micros,
    );
  };
}

/** Unlike luxon's `set`, this refuses a field that is out of range. */
function setter(names: string[]): Method<Moment> {
  return (moment, args, keywords) => {
    const values = bind([...names, "tzinfo", "tz"], args, keywords);
    const zone = values[names.length + 1] ?? values[names.length];
    const fields = { ...moment.at.toObject(), ...luxonUnits(names, values) };
    const read = DateTime.fromObject(fields, { zone: zone ? asZone(zone) : moment.at.zone });
    // In an hour that the clocks repeat, stay in the same pass.
    const at =
      (read.isValid && read.getPossibleOffsets().find(({ offset }) => offset === moment.at.offset)) || read;
    return moment.with(
      at,
      zone === undefined ? moment.type : zone ? "datetime" : "naive datetime",
      leftoverMicros(names, values),
    );
  };
}

function startOf(moment: Moment, unit: DateTimeUnit): Moment {
  return moment.with(moment.at.startOf(unit), moment.type, 0);
}

function asUnit(value: Given): DateTimeUnit {
  return (
    UNITS.find((unit) => unit === value) ??
    fail(`unknown unit '${asText(value)}'; use one of ${UNITS.join(", ")}`)
  );
}

/** The nearest day in one direction that falls on a weekday, counted from Monday as 0. */
export function toWeekday(at: DateTime, weekday: number, direction: number): DateTime {
  return at.plus({ days: direction * ((direction * (weekday + 1 - at.weekday) + 7) % 7) });
}

function neighbour(direction: number): Method<Moment> {
  return method("day_of_week keep_time", (moment, weekday, keepTime) => {
    const wanted = asInteger(weekday ?? BigInt(moment.at.weekday - 1));
    const at = toWeekday(moment.at.plus({ days: direction }), wanted, direction);
    return isTrue(keepTime) ? moment.with(at) : startOf(moment.with(at), "day");
  });
}

function edgeDay(edge: "startOf" | "endOf"): Method<Moment> {
  return method("unit day_of_week", (moment, unit, weekday) => {
    const at = moment.at[edge](asUnit(unit)).startOf("day");
    return moment.with(
      toWeekday(at, asInteger(weekday ?? BigInt(at.weekday - 1)), edge === "startOf" ? 1 : -1),
      moment.type,
      0,
    );
  });
}

const written = (pattern: string): Method<Moment> => method("", (moment) => moment.format(pattern));
const zoneOf = ({ at, type }: Moment): Value => (type === "datetime" ? new TimeZone(at.zone) : null);
const inZone = method<Moment>("tz", (moment, zone) =>
  moment.with(moment.at.setZone(asZone(zone ?? "UTC")), "datetime"),
);

/** A number here is an int. */
export const MOMENT_PROPERTIES: Record<string, (moment: Moment) => Value> = {
  year: ({ at }) => at.year,
  quarter: ({ at }) => at.quarter,
  month: ({ at }) => at.month,
  day: ({ at }) => at.day,
  hour: ({ at }) => at.hour,
  minute: ({ at }) => at.minute,
  second: ({ at }) => at.second,
  microsecond: ({ microsecond }) => microsecond,
  day_of_week: ({ at }) => at.weekday - 1,
  day_of_year: ({ at }) => at.ordinal,
  week_of_year: ({ at }) => at.weekNumber,
  week_of_month: ({ at }) => Math.ceil((at.day + at.startOf("month").weekday - 1) / 7),
  days_in_month: ({ at }) => at.endOf("month").day,
  int_timestamp: ({ at }) => at.toUnixInteger(),
  offset: ({ at }) => at.offset * 60,
  timezone_name: ({ at }) => at.zoneName,
  timezone: zoneOf,
  tzinfo: zoneOf,
  tz: zoneOf,
};

export const MOMENT_METHODS: Record<string, Method<Moment>> = {
  add: shifter("plus"),
  subtract: shifter("minus"),
  replace: setter(FIELDS),
  set: setter(FIELDS),
  on: setter(FIELDS.slice(0, 3)),
  at: (moment, args, keywords) => setter(FIELDS.slice(3))(startOf(moment, "day"), args, keywords),
  start_of: method("unit", (moment, unit) => startOf(moment, asUnit(unit))),
  end_of: method("unit", (moment, unit) => moment.with(moment.at.endOf(asUnit(unit)), moment.type, 999)),
  first_of: edgeDay("startOf"),
  last_of: edgeDay("endOf"),
  next: neighbour(1),
  previous: neighbour(-1),
  in_timezone: inZone,
  in_tz: inZone,
  astimezone: inZone,
  date: method("", (moment) => moment.with(moment.at, "date")),
  time: method("", (moment) => moment.with(moment.at, "time")),
  naive: method("", (moment) => moment.with(moment.at, "naive datetime")),
  diff: method("dt abs", (moment, other, absolute) => {
    const microseconds = (other ? asMoment(other) : moment.with(DateTime.utc())).microsecondsSince(moment);
    return new TimeDelta(isTrue(absolute ?? true) ? Math.abs(microseconds) : microseconds);
  }),
  diff_for_humans: method("other absolute", (moment, other, absolute) =>
    describeDistance(moment.at, other ? asMoment(other).at : undefined, isTrue(absolute)),
  ),
  timestamp: method("", ({ at, micros }) => (at.toMillis() * 1000 + micros) / 1e6),
  weekday: method("", ({ at }) => BigInt(at.weekday - 1)),
  isoweekday: method("", ({ at }) => BigInt(at.weekday)),
  isocalendar: method("", ({ at }) =>
    namedTuple({ year: BigInt(at.weekYear), week: BigInt(at.weekNumber), weekday: BigInt(at.weekday) }),
  ),
  utcoffset: method("", ({ at, type }) => (type === "datetime" ? new TimeDelta(at.offset * 60e6) : null)),
  is_leap_year: method("", ({ at }) => at.isInLeapYear),
  is_dst: method("", ({ at }) => at.isInDST),
  strftime: method("format", (moment, pattern) => moment.format(asText(pattern))),
  format: method("fmt", (moment, pattern) => formatLikePendulum(moment, asText(pattern))),
  isoformat: method("sep timespec", (moment, sep, timespec) =>
    moment.isoformat(asText(sep ?? "T"), asText(timespec ?? "auto")),
  ),
  to_iso8601_string: method("", (moment) =>
    moment.isoformat().replace("+00:00", moment.at.zoneName === "UTC" ? "Z" : "+00:00"),
  ),
  to_rfc3339_string: method("", (moment) => moment.isoformat()),
  to_atom_string: written("%FT%T%:z"),
  to_date_string: written("%F"),
  to_time_string: written("%T"),
  to_datetime_string: written("%F %T"),
  to_formatted_date_string: written("%b %d, %Y"),
  to_rfc2822_string: written("%a, %d %b %Y %T %z"),
  ctime: written("%c"),
};
