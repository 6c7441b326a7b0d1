import type { DateTime } from "luxon";
import { fail } from "../errors.ts";
import { boundMethod } from "../python/functions.ts";
import { lookup, PyObject, type Value } from "../python/values.ts";
import { MOMENT_METHODS, MOMENT_PROPERTIES } from "./moment-members.ts";
import { strftime } from "./patterns.ts";
import { DAY, TimeDelta } from "./timedelta.ts";

/** All but a `datetime` have no zone, and are held as if in UTC. */
export type MomentType = "datetime" | "naive datetime" | "date" | "time";

/** A date, a time or both, with the members of Python's and pendulum's classes. */
export class Moment extends PyObject {
  readonly type: MomentType;
  readonly at: DateTime;
  /** The microseconds past `at`, which holds whole milliseconds. */
  readonly micros: number;

  constructor(start: DateTime, type: MomentType = "datetime", micros = 0) {
    super();
    const carried = Math.floor(micros / 1000);
    const at = carried === 0 ? start : start.plus(carried);
    if (!at.isValid) fail(`no such date: ${at.invalidExplanation ?? "it is out of range"}`);
    if (!(at.year >= 1 && at.year <= 9999)) fail("no such date: the year must be from 1 to 9999");
    const zoned = type === "datetime" ? at : at.setZone("utc", { keepLocalTime: true });
    this.type = type;
    this.micros = type === "date" ? 0 : micros - carried * 1000;
    this.at =
      type === "date"
        ? zoned.startOf("day")
        : type === "time"
          ? zoned.set({ year: 1900, month: 1, day: 1 })
          : zoned;
  }

  with(at: DateTime, type = this.type, micros = this.micros): Moment {
    return new Moment(at, type, micros);
  }

  get microsecond(): number {
    return this.at.millisecond * 1000 + this.micros;
  }

  microsecondsSince(other: Moment): number {
    return (this.at.toMillis() - other.at.toMillis()) * 1000 + this.micros - other.micros;
  }

  attribute(name: string): Value | undefined {
    const property = lookup(MOMENT_PROPERTIES, name);
    if (!property) return boundMethod(MOMENT_METHODS, this, name);
    const value = property(this);
    return typeof value === "number" ? BigInt(value) : value;
  }

  override operate(operator: string, other: Value, reflected: boolean): Value | undefined {
    if (other instanceof TimeDelta && (operator === "+" || (operator === "-" && !reflected))) {
      const amount = this.type === "date" ? Math.floor(other.microseconds / DAY) * DAY : other.microseconds;
      return this.with(this.at, this.type, this.micros + (operator === "+" ? amount : -amount));
    }
    const difference = operator === "-" ? this.compare(other) : undefined;
    return difference === undefined ? undefined : new TimeDelta(difference);
  }

  override compare(other: Value): number | undefined {
    return other instanceof Moment && other.type === this.type ? this.microsecondsSince(other) : undefined;
  }

  override format(pattern: string): string {
    return strftime(this, pattern);
  }

  isoformat(separator = "T", timespec = "auto"): string {
    const fractional = this.format("%T.%f");
    const lengths = {
      auto: this.microsecond ? 15 : 8,
      hours: 2,
      minutes: 5,
      seconds: 8,
      milliseconds: 12,
      microseconds: 15,
    };
    const clock = fractional.slice(0, lookup(lengths, timespec) ?? fail(`unknown timespec '${timespec}'`));
    if (this.type === "time") return clock;
    return this.format("%F") + (this.type === "date" ? "" : separator + clock + this.format("%:z"));
  }

  override toHost(): DateTime {
    return this.at;
  }

  override text(): string {
    return this.isoformat(" ");
  }

  override repr(): string {
    return `'${this.text()}'`;
  }
}
