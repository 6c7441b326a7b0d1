import { inspect } from "node:util";
import type { AssetsOrTime, ScheduleOptions, ScheduleSpec } from "../schedule.ts";
import { compileAssetCondition, describeAssetCondition, isAssetCondition } from "./assets.ts";
import { readMoment, readTimezone, refuseCurrentTime } from "./moments.ts";
import { compileTimetable } from "./timetable.ts";

type Triggers = Pick<ScheduleSpec, "summary" | "timetable" | "assets">;

function compileTriggers(schedule: unknown, zone: string): Triggers {
  if (schedule == null) return { summary: null };
  if (isAssetCondition(schedule)) {
    const assets = compileAssetCondition(schedule);
    return { summary: `assets: ${describeAssetCondition(assets)}`, assets };
  }
  const both = schedule as AssetsOrTime;
  if (both.kind !== "assetsOrTime") return compileTimetable(schedule, zone);
  const assets = compileAssetCondition(both.assets);
  const { timetable, summary } = compileTimetable(both.time, zone);
  return { summary: `${summary}, or assets: ${describeAssetCondition(assets)}`, timetable, assets };
}

function compileBounds(options: ScheduleOptions, zone: string): Pick<ScheduleSpec, "startDate" | "endDate"> {
  const bounds: Pick<ScheduleSpec, "startDate" | "endDate"> = {};
  for (const option of ["startDate", "endDate"] as const) {
    if (options[option] == null) continue;
    bounds[option] = readMoment(option, options[option], zone);
    refuseCurrentTime(option, options[option]);
  }
  if (bounds.startDate && bounds.endDate && bounds.endDate < bounds.startDate) {
    throw new Error(
      `endDate ${bounds.endDate} is before startDate ${bounds.startDate}, so nothing would run.`,
    );
  }
  return bounds;
}

/** Checks a DAG's schedule options, and gives what is stored with its version. Throws on the first fault. */
export function compileSchedule(options: ScheduleOptions): ScheduleSpec {
  const timezone = readTimezone(options.timezone);
  const triggers = compileTriggers(options.schedule, timezone);
  const bounds = compileBounds(options, timezone);
  const kind = triggers.timetable?.kind;
  const { catchup = false, logicalDate = kind === "dates" || kind === "business" ? "firing" : "start" } =
    options;

  if (![true, false, "latest"].includes(catchup)) {
    throw new Error(`catchup must be true, false or "latest", not ${inspect(catchup)}.`);
  }
  if (catchup === true && kind && kind !== "once" && kind !== "dates" && !bounds.startDate) {
    throw new Error('catchup: true needs a startDate to catch up from, such as "2021-01-01".');
  }
  if (!["start", "firing"].includes(logicalDate)) {
    throw new Error(`logicalDate must be "start" or "firing", not ${inspect(logicalDate)}.`);
  }
  if (logicalDate === "firing" && kind === "custom") {
    throw new Error(
      "logicalDate doesn't apply to a custom timetable. To date a run when it fires, return { start } alone.",
    );
  }
  return { ...triggers, timezone, catchup, logicalDate, ...bounds };
}
