import type { Query } from "./database.ts";
import type { RunOptions } from "./types.ts";

/** Leaves the database with only the given calendars. */
export async function storeCalendars(query: Query, { calendars = {} }: RunOptions): Promise<void> {
  await query("delete from calendars");
  for (const [name, { holidays = [], workdays = [], weekend }] of Object.entries(calendars)) {
    await query(
      "select millrace.set_calendar($1, $2, first_day => '-infinity', covers_until => 'infinity')",
      [name, weekend ?? null],
    );
    const days = [
      ...holidays.map((day) => ({ day })),
      ...workdays.map((day) => ({ day, is_business_day: true })),
    ];
    if (days.length > 0) await query("select millrace.import_calendar($1, $2)", [name, JSON.stringify(days)]);
  }
  // The schedules are switched off, and an edit would have them planned again.
  await query("delete from calendar_edits");
}
