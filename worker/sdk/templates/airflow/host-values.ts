import { DateTime, Duration } from "luxon";
import { Moment } from "../dates/moment.ts";
import { TimeDelta } from "../dates/timedelta.ts";
import { show } from "../python/printing.ts";
import { type Callable, PyObject, resolve, type Value } from "../python/values.ts";

/** Copies JavaScript data into a template's values. Only an object's own properties come along. */
export function fromHost(value: unknown, owner?: unknown): Value {
  if (typeof value === "number") return Number.isSafeInteger(value) ? BigInt(value) : value;
  if (typeof value === "string" || typeof value === "boolean" || typeof value === "bigint") return value;
  if (typeof value === "function") return fromHostFunction(value as (...args: unknown[]) => unknown, owner);
  if (typeof value !== "object" || value === null) return null;
  // luxon's own checks trust a flag, which JSON data can carry too.
  const isPlain = Object.getPrototypeOf(value) === Object.prototype;
  if (!isPlain && DateTime.isDateTime(value)) return new Moment(value);
  if (!isPlain && Duration.isDuration(value)) return new TimeDelta(value.toMillis() * 1000);
  if (value instanceof Date) return new Moment(DateTime.fromJSDate(value, { zone: "utc" }));
  if (Array.isArray(value) || value instanceof Set) return Array.from(value, (item) => fromHost(item));
  const entries: [unknown, unknown][] = value instanceof Map ? [...value] : Object.entries(value);
  return new Map(entries.map(([key, item]) => [fromHost(key), fromHost(item, value)]));
}

/** Keyword arguments arrive as one object after the others. */
export function fromHostFunction(host: (...args: never[]) => unknown, owner?: unknown): Callable {
  return async (args, keywords) => {
    const all = keywords.size > 0 ? [...args, new Map<Value, Value>(keywords)] : args;
    return fromHost(await host.apply(owner, all.map(toHost) as never[]));
  };
}

export function toHost(given: Value): unknown {
  const value = resolve(given);
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (Array.isArray(value)) return value.map(toHost);
  if (value instanceof Map)
    return Object.fromEntries([...value].map(([key, item]) => [show(key), toHost(item)]));
  if (value instanceof PyObject) return value.toHost?.() ?? value.text();
  return typeof value === "function" ? show(value) : value;
}
