import { DateTime } from "luxon";
import type { Host } from "../attempt.ts";
import type { Moment } from "../schedule.ts";
import { preview, storableText } from "../json.ts";
import { readMoment } from "../schedule/moments.ts";

function locate(zone: string, calendar: unknown, moment: Moment): { calendar: string; day: string } {
  if (typeof calendar !== "string" || storableText(calendar) !== calendar) {
    throw new TypeError(`A calendar's name must be text, with no NUL. It is ${preview(calendar)}.`);
  }
  return { calendar, day: DateTime.fromISO(readMoment("The day", moment, zone), { zone }).toISODate() ?? "" };
}

export async function isBusinessDay(
  host: Host,
  zone: string,
  calendar: string,
  day: Moment,
): Promise<boolean> {
  return (await host.ask("is_business_day", locate(zone, calendar, day))).isBusinessDay;
}

export async function addBusinessDays(
  host: Host,
  zone: string,
  calendar: string,
  day: Moment,
  days: number,
): Promise<string> {
  if (!Number.isInteger(days)) {
    throw new TypeError(`The number of business days to add must be a whole number. It is ${preview(days)}.`);
  }
  return (await host.ask("add_business_days", { ...locate(zone, calendar, day), days })).day;
}
