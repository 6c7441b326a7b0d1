// What GraphQL and REST share in taking days and calendar files.
import { sql } from "kysely";
import { DateTime } from "luxon";
import {
  type CalendarDay,
  CalendarFileError,
  readCalendarFile,
  type ReadOptions,
} from "../../db/client/calendars/index.ts";
import { call } from "../../db/client/call.ts";
import type { Db } from "../../db/client/connect.ts";
import { uploadedBytes } from "./upload.ts";

/** PostgreSQL would also guess at 01/02/2031, and take words such as "tomorrow". */
export function isDay(text: string): boolean {
  return /^-?infinity$/.test(text) || (/^\d{4}-\d\d-\d\d$/.test(text) && DateTime.fromISO(text).isValid);
}

export interface CalendarUpload extends Omit<ReadOptions, "onRemark"> {
  name: string;
  base64: string;
  replace?: boolean;
  firstDay?: string;
  coversUntil?: string;
  dryRun?: boolean;
}

export interface CalendarImport {
  days: CalendarDay[];
  remarks: string[];
}

/** How an API spells an option, given the command line's `date-order`. */
type Spelling = (option: string) => string;

function read(upload: CalendarUpload, spell: Spelling): CalendarImport {
  const reworded = (text: string): string =>
    text.replace(
      /--(encoding|date-order|date-column|until-year)\b/g,
      (_, option: string) => `\`${spell(option)}\``,
    );
  const bytes = uploadedBytes(upload.base64, (message) => new CalendarFileError(message));
  const remarks: string[] = [];
  try {
    const onRemark = (remark: string): void => void remarks.push(reworded(remark));
    return { days: readCalendarFile(bytes, { ...upload, onRemark }), remarks };
  } catch (error) {
    throw error instanceof CalendarFileError ? new CalendarFileError(reworded(error.message)) : error;
  }
}

/** Needs a transaction. A dry run is the real import, rolled back, so the two can't disagree. */
export async function importCalendarFile(
  db: Db,
  upload: CalendarUpload,
  spell: Spelling,
): Promise<CalendarImport> {
  const mayEdit = await db
    .selectFrom("millrace.my_permissions")
    .select("permission")
    .where("permission", "=", "edit_calendars")
    .executeTakeFirst();
  // No work goes into the file of someone whom SQL is about to refuse.
  const imported = mayEdit ? read(upload, spell) : { days: [], remarks: [] };
  await sql`savepoint calendar_import`.execute(db);
  await call(db, "import_calendar", {
    name: upload.name,
    days: JSON.stringify(imported.days),
    replace: upload.replace,
    first_day: upload.firstDay,
    covers_until: upload.coversUntil,
  });
  if (upload.dryRun) await sql`rollback to calendar_import`.execute(db);
  return imported;
}
