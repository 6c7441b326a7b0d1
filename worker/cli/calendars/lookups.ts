import type { CalendarDay } from "../../../db/client/calendars/days.ts";
import type { Session } from "../database/session.ts";
import type { Row } from "../terminal/output.ts";

export interface Calendar extends Row {
  weekend: number[];
  first_day: string | null;
  covers_until: string | null;
}

export function findCalendar(session: Session, name: string): Promise<Calendar> {
  return session.one(
    `There is no calendar '${name}'. See \`millrace calendars list\`.`,
    "select * from millrace.calendars where name = $1",
    name,
  );
}

export function describeCoverage({ first_day, covers_until }: Calendar): string {
  const bounds = [first_day && `from ${first_day}`, covers_until && `until ${covers_until}`].filter(Boolean);
  return `It covers ${bounds.join(" ") || "all dates"}.`;
}

export function listDays(session: Session, name: string, year?: number): Promise<(CalendarDay & Row)[]> {
  return session.rows(
    `select day, name, is_business_day from millrace.calendar_days
     where calendar = $1 and ($2::integer is null or extract(year from day) = $2) order by day`,
    name,
    year,
  );
}
