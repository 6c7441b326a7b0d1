import { fail } from "../errors.ts";
import { define, type Given, object } from "../python/functions.ts";
import { asInteger, type Callable, isNumeric, lookup, PyObject, type Value } from "../python/values.ts";
import { Moment } from "./moment.ts";
import { AMOUNTS, FIELDS, leftoverMicros, luxonUnits, toWeekday } from "./moment-members.ts";

/** dateutil's `MO` to `SU`; `FR(-1)` is the last Friday on or before a date. */
class Weekday extends PyObject {
  readonly type = "weekday";
  readonly weekday: number;
  readonly nth: number;

  constructor(weekday: number, nth = 1) {
    super();
    this.weekday = weekday;
    this.nth = nth;
    this.call = define("n", (n) => new Weekday(weekday, asInteger(n) || 1));
  }

  attribute(name: string): Value | undefined {
    return name === "weekday" ? BigInt(this.weekday) : undefined;
  }
}

class RelativeDelta extends PyObject {
  readonly type = "relativedelta";
  readonly amounts: Record<string, number>;
  readonly fields: Record<string, number>;
  readonly weekday: Weekday | undefined;

  constructor(amounts: Record<string, number>, fields: Record<string, number>, weekday: Weekday | undefined) {
    super();
    this.amounts = amounts;
    this.fields = fields;
    this.weekday = weekday;
  }

  attribute(name: string): Value | undefined {
    return AMOUNTS.includes(name) ? BigInt(Math.trunc(lookup(this.amounts, name) ?? 0)) : undefined;
  }

  private times(factor: number): RelativeDelta {
    const amounts = Object.entries(this.amounts).map(([unit, amount]) => [unit, amount * factor] as const);
    return new RelativeDelta(Object.fromEntries(amounts), this.fields, this.weekday);
  }

  /** dateutil's order: the month first, the day cut to fit it, then shorter amounts, then the weekday. */
  private addTo(moment: Moment): Moment {
    const { years = 0, months = 0, ...shorter } = this.amounts;
    const { day = moment.at.day, ...fields } = this.fields;
    const month = moment.at.set({ ...fields, day: 1 }).plus({ years, months });
    let at = month.set({ day: Math.min(day, month.endOf("month").day) }).plus(shorter);
    if (this.weekday) {
      const direction = Math.sign(this.weekday.nth);
      at = toWeekday(at, this.weekday.weekday, direction).plus({ weeks: this.weekday.nth - direction });
    }
    const hasTime = Object.keys({ ...shorter, ...fields }).some((unit) => /hour|minute|second/.test(unit));
    return moment.with(
      at,
      moment.type === "date" && hasTime ? "naive datetime" : moment.type,
      "millisecond" in fields ? 0 : moment.micros,
    );
  }

  override operate(operator: string, other: Value, reflected: boolean): Value | undefined {
    if (operator === "*" && isNumeric(other)) return this.times(Number(other));
    if (!(other instanceof Moment)) return undefined;
    if (operator === "+") return this.addTo(other);
    return operator === "-" && reflected ? this.times(-1).addTo(other) : undefined;
  }
}

const relativedelta: Callable = (args, keywords) => {
  if (args.length > 0) fail("relativedelta takes keyword arguments, as in relativedelta(months=1)");
  return define([...AMOUNTS, ...FIELDS, "weekday"].join(" "), (...values: Given[]) => {
    if (leftoverMicros(AMOUNTS, values) || leftoverMicros(FIELDS, values.slice(AMOUNTS.length))) {
      fail("relativedelta counts whole milliseconds; use timedelta for less");
    }
    const weekday = keywords.get("weekday") ?? undefined;
    return new RelativeDelta(
      luxonUnits(AMOUNTS, values),
      luxonUnits(FIELDS, values.slice(AMOUNTS.length)),
      weekday === undefined || weekday instanceof Weekday ? weekday : new Weekday(asInteger(weekday)),
    );
  })(args, keywords);
};

export const RELATIVEDELTA_MODULE = object("dateutil.relativedelta", {
  relativedelta,
  ...Object.fromEntries(
    ["MO", "TU", "WE", "TH", "FR", "SA", "SU"].map((name, index) => [name, new Weekday(index)]),
  ),
});
