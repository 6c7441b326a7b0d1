// Operators that only steer a run.
import { DateTime } from "luxon";
import type { Context } from "../../sdk/context.ts";
import { preview } from "../../sdk/json.ts";
import { defineOperator } from "../../sdk/operator.ts";
import type { Moment } from "../../sdk/schedule.ts";
import { atTimeOfDay, isTimeOfDay, toDateTime } from "../time-of-day.ts";

/** Joins or fans out edges. It needs no worker, unless it has outlets or `onSuccess`. */
export const empty = defineOperator<object>({
  name: "empty",
  options: {},
  flow: "empty",
  execute: () => undefined,
});

/** Skips its direct children unless the run is manual or is the schedule's latest. */
export const latestOnly = defineOperator<object, string[]>({
  name: "latestOnly",
  options: {},
  flow: "branch",
  async execute(_options, context) {
    return context.runType === "manual" || (await context.isLatest()) ? context.downstreamTaskIds : [];
  },
});

type Ids = string | readonly string[];

interface TwoWayOptions {
  followTaskIdsIfTrue: Ids;
  followTaskIdsIfFalse: Ids;
  /** Judge by the run's logical date, and not by the time when the task runs. */
  useTaskLogicalDate?: boolean;
}

const TWO_WAY_OPTIONS = {
  followTaskIdsIfTrue: { kind: "texts", required: true },
  followTaskIdsIfFalse: { kind: "texts", required: true },
  useTaskLogicalDate: { kind: "boolean", knownAs: ["useTaskExecutionDay", "useTaskExecutionDate"] },
} as const;

function choose(options: TwoWayOptions, context: Context, holds: (moment: DateTime) => boolean): Ids {
  const moment = options.useTaskLogicalDate ? context.logicalDate : context.now;
  return holds(moment.setZone(context.timezone)) ? options.followTaskIdsIfTrue : options.followTaskIdsIfFalse;
}

const DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/** A name in any case, whole or of three letters, or 1 (Monday) to 7. */
type WeekDay = string | number;

export interface BranchDayOfWeekOptions extends TwoWayOptions {
  weekDay: WeekDay | readonly WeekDay[];
}

function dayNumbers({ weekDay }: BranchDayOfWeekOptions): number[] {
  return [weekDay].flat().map((day) => {
    const name = String(day).trim().toLowerCase();
    const index = DAYS.findIndex((known, at) => [known, known.slice(0, 3), String(at + 1)].includes(name));
    if (index < 0)
      throw new Error(`weekDay ${preview(day)} is no day of the week. Write "Monday", or 1 (Monday) to 7.`);
    return index + 1;
  });
}

/** Branches on the day of the week in the DAG's zone. */
export const branchDayOfWeek = defineOperator<BranchDayOfWeekOptions, Ids>({
  name: "branchDayOfWeek",
  options: { ...TWO_WAY_OPTIONS, weekDay: { kind: "any", required: true } },
  flow: "branch",
  validate: (options) => void dayNumbers(options),
  execute: (options, context) =>
    choose(options, context, ({ weekday }) => dayNumbers(options).includes(weekday)),
});

export interface BranchDateTimeOptions extends TwoWayOptions {
  /** A moment, or a time of day such as "09:00". Inclusive. */
  targetLower?: Moment;
  targetUpper?: Moment;
}

function isWithin(options: BranchDateTimeOptions, moment: DateTime): boolean {
  const [lower, upper] = (["targetLower", "targetUpper"] as const).map((name) => {
    const bound = options[name];
    if (bound == null) return undefined;
    return isTimeOfDay(bound)
      ? atTimeOfDay(name, bound, moment)
      : toDateTime(name, bound, moment.zoneName ?? "UTC");
  });
  const [isAfterLower, isBeforeUpper] = [!lower || moment >= lower, !upper || moment <= upper];
  const spansMidnight =
    isTimeOfDay(options.targetLower) && isTimeOfDay(options.targetUpper) && upper! < lower!;
  return spansMidnight ? isAfterLower || isBeforeUpper : isAfterLower && isBeforeUpper;
}

/** Branches on whether the time lies between two bounds, read in the DAG's zone. */
export const branchDateTime = defineOperator<BranchDateTimeOptions, Ids>({
  name: "branchDateTime",
  options: { ...TWO_WAY_OPTIONS, targetLower: { kind: "moment" }, targetUpper: { kind: "moment" } },
  flow: "branch",
  validate(options) {
    if (options.targetLower == null && options.targetUpper == null)
      throw new Error("give targetLower, targetUpper or both.");
    isWithin(options, DateTime.utc());
  },
  execute: (options, context) => choose(options, context, (moment) => isWithin(options, moment)),
});
