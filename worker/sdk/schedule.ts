// How a DAG says when it runs. Only plain data is made here; schedule/compile.ts checks it.
import type { DateTime, Duration, DurationLikeObject } from "luxon";
import type { BusinessSchedule } from "./schedule/business.ts";

/** ISO text, which is read in the DAG's time zone unless it has an offset, a Date or a luxon DateTime. */
export type Moment = string | Date | DateTime;

export interface Asset {
  readonly kind: "asset";
  readonly uri: string;
}

/** A list means all of its members. */
export type AssetCondition =
  | Asset
  | { readonly kind: "allOf" | "anyOf"; readonly conditions: readonly AssetCondition[] }
  | readonly AssetCondition[];

/** One run of a custom timetable. Its logical date is `start`. */
export interface TimetableRun {
  start: DateTime;
  /** Default: `start`. */
  end?: DateTime;
  /** When the run starts. Default: `end`. */
  runAt?: DateTime;
}

/** A schedule of your own. Its answers must depend on its arguments alone, which are in the DAG's zone. */
export interface Timetable {
  /** Shown as the DAG's schedule. Changing it counts as changing the schedule. */
  summary: string;
  /** The first run whose `start` is later than `after`, or null when there are no more. */
  next(after: DateTime): TimetableRun | null | Promise<TimetableRun | null>;
  /** The interval of a manual run. Default: that of the latest run that was due by then. */
  manualInterval?(
    logicalDate: DateTime,
  ): { start: DateTime; end: DateTime } | Promise<{ start: DateTime; end: DateTime }>;
}

export interface DateList {
  readonly kind: "dates";
  readonly dates: readonly Moment[];
}

/** A cron text or preset, several of them, a fixed interval, a list of dates, business days or a timetable of your own. */
export type TimeSchedule =
  string | readonly string[] | DurationLikeObject | Duration | DateList | BusinessSchedule | Timetable;

export interface AssetsOrTime {
  readonly kind: "assetsOrTime";
  readonly assets: AssetCondition;
  readonly time: TimeSchedule;
}

export type Schedule = TimeSchedule | AssetCondition | AssetsOrTime;

export interface ScheduleOptions {
  /** Absent or null: the DAG runs only when triggered. */
  schedule?: Schedule | null;
  /** The earliest logical date. */
  startDate?: Moment;
  /** The latest logical date. */
  endDate?: Moment;
  /** An IANA name such as "Asia/Tokyo". Default: UTC. */
  timezone?: string;
  /** Which past intervals a new, unpaused or rescheduled DAG runs: none (default), the latest, or all. */
  catchup?: boolean | "latest";
  /** "start" (default): a run covers the interval that has just ended. "firing": it is dated when it fires. */
  logicalDate?: "start" | "firing";
}

export interface BusinessSpec {
  kind: "business";
  calendar: string;
  expressions: string[];
  /** Negative from the month's end. */
  nth?: number[];
  shift?: "before" | "after";
}

export type TimetableSpec =
  | BusinessSpec
  | { kind: "cron"; expressions: string[] }
  | { kind: "interval"; months: number; days: number; milliseconds: number }
  | { kind: "dates"; dates: string[] }
  | { kind: "once" }
  | { kind: "custom"; summary: string };

/** Text is an asset's URI. */
export type AssetConditionSpec = string | { all: AssetConditionSpec[] } | { any: AssetConditionSpec[] };

/** A schedule as it is stored with a DAG's version. Times are ISO text in UTC. */
export interface ScheduleSpec {
  /** Null for a DAG that runs only when triggered. */
  summary: string | null;
  timezone: string;
  catchup: boolean | "latest";
  logicalDate: "start" | "firing";
  startDate?: string;
  endDate?: string;
  timetable?: TimetableSpec;
  assets?: AssetConditionSpec;
}

const LONGEST_URI = 1500;

/** Names something that tasks update (`outlets`) and DAGs wait for (`schedule`). URIs are compared exactly. */
export function asset(uri: string): Asset {
  const isUsable =
    typeof uri === "string" &&
    uri !== "" &&
    uri === uri.trim() &&
    !/[\p{Cc}\p{Cs}]/u.test(uri) &&
    Buffer.byteLength(uri) <= LONGEST_URI;
  if (!isUsable) {
    throw new Error(
      `asset() needs a name or URI such as "s3://sales/orders.csv": text of 1 to ${LONGEST_URI} bytes, ` +
        `with no control characters and no spaces around it. It got ${JSON.stringify(uri)}.`,
    );
  }
  return { kind: "asset", uri };
}

/** Met when each of the conditions is. */
export function allOf(...conditions: AssetCondition[]): AssetCondition {
  return { kind: "allOf", conditions };
}

/** Met when one of the conditions is. */
export function anyOf(...conditions: AssetCondition[]): AssetCondition {
  return { kind: "anyOf", conditions };
}

/** Runs whenever the assets' condition is met, and also on the time schedule. */
export function assetsOrTime(assets: AssetCondition, time: TimeSchedule): AssetsOrTime {
  return { kind: "assetsOrTime", assets, time };
}

/** Runs at each of these moments. */
export function dates(moments: readonly Moment[]): DateList {
  return { kind: "dates", dates: moments };
}

/** The author's own timetable in a schedule, if it has one. */
export function customTimetableOf(schedule: unknown): Timetable | undefined {
  if (typeof schedule !== "object" || schedule === null) return undefined;
  if ("time" in schedule && "assets" in schedule) return customTimetableOf(schedule.time);
  return "next" in schedule && typeof schedule.next === "function" ? (schedule as Timetable) : undefined;
}
