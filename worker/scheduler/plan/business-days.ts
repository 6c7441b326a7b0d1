import { call } from "../../../db/client/call.ts";
import type { Db } from "../../../db/client/connect.ts";
import type { BusinessDays } from "../timetables/business.ts";
import { DAY } from "../timetables/firings.ts";

/** The database could not be asked, which is no fault of a timetable. */
export class ReadFault extends Error {}

export type CalendarReader = (name: string) => Promise<BusinessDays>;

interface Year extends Omit<BusinessDays, "has"> {
  days: Set<number>;
}

async function readYear(db: Db, name: string, year: number): Promise<Year> {
  const [found] = await call(db, "calendar_year", { name, year }).catch((cause: Error) => {
    throw new ReadFault(cause.message, { cause });
  });
  if (!found) {
    throw new Error(`There is no calendar "${name}". The schedule starts once it is created or imported.`);
  }
  return {
    firstDay: found.first_day ?? -Infinity,
    lastDay: found.last_day ?? Infinity,
    days: new Set(found.days),
  };
}

/** Reads each year of a calendar once, so a reader must not outlive the claims that it was made after. */
export function calendarReader(db: Db): CalendarReader {
  const years = new Map<string, Promise<Year>>();
  const yearOf = (name: string, day: number): Promise<Year> => {
    const year = new Date(day * DAY).getUTCFullYear();
    const known = years.get(`${year} ${name}`) ?? readYear(db, name, year);
    years.set(`${year} ${name}`, known);
    return known;
  };
  return async (name) => {
    const { firstDay, lastDay } = await yearOf(name, Date.now() / DAY);
    return { firstDay, lastDay, has: async (day) => (await yearOf(name, day)).days.has(day) };
  };
}
