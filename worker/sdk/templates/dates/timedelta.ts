import { Duration } from "luxon";
import { fail } from "../errors.ts";
import { define } from "../python/functions.ts";
import { asNumber, isNumeric, lookup, PyObject, type Value } from "../python/values.ts";

const SECOND = 1e6;
export const DAY = 86_400 * SECOND;
/** In microseconds, and in the order of timedelta's parameters. */
const UNITS = {
  days: DAY,
  seconds: SECOND,
  microseconds: 1,
  milliseconds: 1000,
  minutes: 60 * SECOND,
  hours: 3600 * SECOND,
  weeks: 7 * DAY,
};

export class TimeDelta extends PyObject {
  readonly type = "timedelta";
  readonly microseconds: number;

  constructor(microseconds: number) {
    super();
    this.microseconds = Number.isFinite(microseconds) ? Math.round(microseconds) : fail("division by zero");
  }

  private parts(): { days: number; seconds: number; microseconds: number } {
    const days = Math.floor(this.microseconds / DAY);
    const rest = this.microseconds - days * DAY;
    return { days, seconds: Math.floor(rest / SECOND), microseconds: rest % SECOND };
  }

  attribute(name: string): Value | undefined {
    const part = lookup(this.parts(), name);
    if (part !== undefined) return BigInt(part);
    const [, prefix, unitName = ""] = /^(total|in)_(\w+)$/.exec(name) ?? [];
    const unit = lookup(UNITS, unitName);
    if (unit === undefined) return undefined;
    return define("", () =>
      prefix === "in" ? BigInt(Math.trunc(this.microseconds / unit)) : this.microseconds / unit,
    );
  }

  override operate(operator: string, other: Value, reflected: boolean): Value | undefined {
    const own = this.microseconds;
    if (isNumeric(other)) {
      if (operator === "*") return new TimeDelta(own * Number(other));
      return operator.startsWith("/") && !reflected ? new TimeDelta(own / Number(other)) : undefined;
    }
    if (!(other instanceof TimeDelta)) return undefined;
    if (operator === "+") return new TimeDelta(own + other.microseconds);
    if (operator === "-") return new TimeDelta(own - other.microseconds);
    const ratio = own / (other.microseconds || fail("division by zero"));
    if (operator === "%") return new TimeDelta(own - Math.floor(ratio) * other.microseconds);
    return operator === "/" ? ratio : operator === "//" ? BigInt(Math.floor(ratio)) : undefined;
  }

  override compare(other: Value): number | undefined {
    return other instanceof TimeDelta ? this.microseconds - other.microseconds : undefined;
  }

  override isTrue(): boolean {
    return this.microseconds !== 0;
  }

  override toHost(): Duration {
    return Duration.fromMillis(this.microseconds / 1000);
  }

  override text(): string {
    const { days, seconds, microseconds } = this.parts();
    const clock = Duration.fromObject({ seconds }).toFormat("h:mm:ss");
    const fraction = microseconds ? `.${String(microseconds).padStart(6, "0")}` : "";
    return (days ? `${days} day${Math.abs(days) === 1 ? "" : "s"}, ` : "") + clock + fraction;
  }

  override repr(): string {
    const parts = Object.entries(this.parts()).filter(([, amount]) => amount !== 0);
    return `datetime.timedelta(${parts.map((part) => part.join("=")).join(", ") || "0"})`;
  }
}

export const timedelta = define(
  Object.keys(UNITS).join(" "),
  (...amounts) =>
    new TimeDelta(
      Object.values(UNITS).reduce((sum, unit, index) => sum + unit * asNumber(amounts[index] ?? 0), 0),
    ),
);
