import { stringify } from "csv-stringify/sync";
import { type CalendarDay, oneLine } from "./days.ts";
import { escapeFormulas } from "./formulas.ts";

/** CSV that readCalendarFile() reads back. Excel needs the byte-order mark to take it as UTF-8. */
export function writeCalendarFile(days: CalendarDay[]): string {
  const rows = days.map(({ day, name, is_business_day = false }) => [
    day,
    escapeFormulas(oneLine(name ?? "")),
    String(is_business_day),
  ]);
  return stringify([["day", "name", "is_business_day"], ...rows], { bom: true, record_delimiter: "windows" });
}
