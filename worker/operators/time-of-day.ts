import { DateTime } from "luxon";
import { preview } from "../sdk/json.ts";
import type { Moment } from "../sdk/schedule.ts";
import { readMoment } from "../sdk/schedule/moments.ts";

/** Whether it is meant as a time of day, and not as a date. */
export function isTimeOfDay(value: unknown): value is string {
  return typeof value === "string" && /^\s*\d{1,2}:/.test(value);
}

/** That time on `day`, in its zone. `option` names the text in errors. */
export function atTimeOfDay(option: string, text: string, day: DateTime): DateTime {
  const [, hour, minute, second = "0"] =
    /^([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?$/.exec(text.trim()) ?? [];
  if (!hour)
    throw new Error(
      `${option} ${preview(text)} is not a time of day. Write it in 24 hours, as "17:30" or "17:30:15".`,
    );
  return day.set({ hour: Number(hour), minute: Number(minute), second: Number(second), millisecond: 0 });
}

export function toDateTime(option: string, moment: Moment, zone: string): DateTime {
  return DateTime.fromISO(readMoment(option, moment, zone), { zone });
}
