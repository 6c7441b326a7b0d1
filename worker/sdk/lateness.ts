// The DAG option `late`, and what is stored of it in `dag_versions.alarms`.
import { unknownOptionFault } from "./compile/names.ts";
import { durationFault, toMilliseconds } from "./durations.ts";
import { isPlainObject, preview } from "./json.ts";
import type { Span } from "./options.ts";

/** A duration after the run is due, or a time of day such as "09:30": the first one after it is due, in the DAG's zone. */
export type Deadline = Span | string;

export interface SlowOptions {
  /** How many times its usual duration a run may take. Default: 2. */
  factor?: number;
  /** A run that is over its usual duration by less than this is never slow. Default: 5 minutes. */
  margin?: Span;
}

export interface LateOptions {
  startBy?: Deadline;
  endBy?: Deadline;
  /** Compares a running run with the DAG's recent successful ones. */
  slow?: boolean | SlowOptions;
}

export type DeadlineSpec = { afterMs: number } | { time: string };

export interface Alarms {
  startBy?: DeadlineSpec;
  endBy?: DeadlineSpec;
  slow?: { factor: number; marginMs: number };
}

const TIME_OF_DAY = /^([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?$/;
const LARGEST_FACTOR = 100;

function checkNames(name: string, options: object, names: string[]): void {
  const fault = unknownOptionFault(options, { names });
  if (fault) throw new Error(`In ${name}: ${fault}`);
}

function readDuration(name: string, value: unknown): number {
  const fault = durationFault(value);
  if (fault) throw new Error(`${name} ${fault}.`);
  return toMilliseconds(value as Span);
}

function compileDeadline(name: string, value: unknown): DeadlineSpec {
  if (typeof value !== "string") {
    const afterMs = readDuration(name, value);
    if (afterMs === 0) throw new Error(`${name} must be longer than zero, or every run would be late.`);
    return { afterMs };
  }
  const [, hour, minute, second = "00"] = TIME_OF_DAY.exec(value.trim()) ?? [];
  if (hour) return { time: `${hour.padStart(2, "0")}:${minute}:${second}` };
  throw new Error(
    `${name} must be a time of day from "00:00" to "23:59", or a duration such as { minutes: 30 }, not ${preview(value)}.`,
  );
}

function compileSlow(value: unknown): Alarms["slow"] {
  const options = value === true ? {} : value;
  if (!isPlainObject(options)) {
    throw new Error(`late.slow must be true or an object such as { factor: 3 }, not ${preview(value)}.`);
  }
  checkNames("late.slow", options, ["factor", "margin"]);
  const factor = options.factor ?? 2;
  if (typeof factor !== "number" || !(factor >= 1 && factor <= LARGEST_FACTOR)) {
    throw new Error(`late.slow.factor must be a number from 1 to ${LARGEST_FACTOR}, not ${preview(factor)}.`);
  }
  return { factor, marginMs: readDuration("late.slow.margin", options.margin ?? { minutes: 5 }) };
}

/** Checks the option, and gives null when it sets no alarm. Throws on the first fault. */
export function compileAlarms(late: unknown): Alarms | null {
  if (late == null) return null;
  if (!isPlainObject(late)) {
    throw new Error(`late must be an object such as { endBy: "09:00" }, not ${preview(late)}.`);
  }
  checkNames("late", late, ["startBy", "endBy", "slow"]);
  const alarms: Alarms = {};
  for (const name of ["startBy", "endBy"] as const) {
    if (late[name] != null) alarms[name] = compileDeadline(`late.${name}`, late[name]);
  }
  if (late.slow != null && late.slow !== false) alarms.slow = compileSlow(late.slow);
  return Object.keys(alarms).length > 0 ? alarms : null;
}
