// Waits for a moment. Each is one row until then: nothing polls.
import { DateTime } from "luxon";
import type { Context } from "../../sdk/context.ts";
import { defer } from "../../sdk/endings.ts";
import { defineOperator } from "../../sdk/operator.ts";
import type { Span } from "../../sdk/options.ts";
import type { Moment } from "../../sdk/schedule.ts";
import { DEADLINE_OPTIONS, timeLeft, type DeadlineOptions } from "../../sdk/sensor.ts";
import { atTimeOfDay, toDateTime } from "../time-of-day.ts";

function waitUntil(target: DateTime, options: DeadlineOptions, context: Context): void {
  if (context.now >= target) return;
  // The end of this wait is certain, so it has no deadline unless it is given one.
  defer({ until: target, ...(options.timeout && { delay: { milliseconds: timeLeft(options, context) } }) });
}

function later(start: DateTime, span: Span, { timezone }: Context): DateTime {
  return start.setZone(timezone).plus(span);
}

/** Waits for a time of day in the DAG's zone, on the day when the task starts. */
export const timeSensor = defineOperator<{ targetTime: string } & DeadlineOptions>({
  name: "timeSensor",
  options: { ...DEADLINE_OPTIONS, targetTime: { kind: "text", required: true } },
  validate: ({ targetTime }) => void atTimeOfDay("targetTime", targetTime, DateTime.utc()),
  execute(options, context) {
    const day = context.firstStartedAt.setZone(context.timezone);
    waitUntil(atTimeOfDay("targetTime", options.targetTime, day), options, context);
  },
});

/** Waits for a moment, which may come from a template. */
export const dateTimeSensor = defineOperator<{ targetTime: Moment } & DeadlineOptions>({
  name: "dateTimeSensor",
  options: { ...DEADLINE_OPTIONS, targetTime: { kind: "moment", required: true } },
  validate: ({ targetTime }) => void toDateTime("targetTime", targetTime, "UTC"),
  execute: (options, context) =>
    waitUntil(toDateTime("targetTime", options.targetTime, context.timezone), options, context),
});

/** Waits until `delta` after the end of the run's data interval. */
export const timeDeltaSensor = defineOperator<{ delta: Span } & DeadlineOptions>({
  name: "timeDeltaSensor",
  options: { ...DEADLINE_OPTIONS, delta: { kind: "offset", required: true } },
  execute: (options, context) =>
    waitUntil(later(context.dataIntervalEnd, options.delta, context), options, context),
});

/** Waits for `timeToWait` from when the task starts. */
export const waitSensor = defineOperator<{ timeToWait: Span } & DeadlineOptions>({
  name: "waitSensor",
  options: { ...DEADLINE_OPTIONS, timeToWait: { kind: "duration", required: true, knownAs: ["delay"] } },
  execute: (options, context) =>
    waitUntil(later(context.firstStartedAt, options.timeToWait, context), options, context),
});
