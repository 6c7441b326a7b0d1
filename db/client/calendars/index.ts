// Holiday lists as people have them, in CSV or iCalendar. docs/calendar-files.md describes both.
import { readCsv } from "./csv.ts";
import { type CalendarDay, CalendarFileError, mergeDays, type ReadOptions } from "./days.ts";
import { isICalendar, mendFolds, readICalendar } from "./icalendar.ts";

export { type CalendarDay, CalendarFileError, type DateOrder, type ReadOptions } from "./days.ts";
export { writeCalendarFile } from "./write.ts";

const MOST_MEGABYTES = 5;
const USUAL_ENCODINGS = "shift_jis, windows-1252 or utf-16le";

/** The days that a file lists, in order and each once. Throws a CalendarFileError unless all of it can be read. */
export function readCalendarFile(bytes: Uint8Array, options: ReadOptions = {}): CalendarDay[] {
  if (bytes.length > MOST_MEGABYTES * 2 ** 20)
    throw new CalendarFileError(`The file is larger than ${MOST_MEGABYTES} MB. Import it in parts.`);
  const text = decode(mendFolds(bytes), options.encoding ?? "utf-8").replace(/\r\n?/g, "\n");
  const days = mergeDays(isICalendar(text) ? readICalendar(text, options) : readCsv(text, options));
  if (days.length === 0) throw new CalendarFileError("The file lists no days.");
  return days;
}

function decode(bytes: Uint8Array, encoding: string): string {
  const notText = new CalendarFileError(
    `The file is not valid ${encoding} text. Name its encoding with --encoding, such as ${USUAL_ENCODINGS}. If it is a workbook, save it as CSV first.`,
  );
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (error) {
    if (!(error instanceof RangeError)) throw notText;
    throw new CalendarFileError(
      `There is no encoding '${encoding}'. Give --encoding a name such as utf-8, ${USUAL_ENCODINGS}.`,
    );
  }
  // PostgreSQL can't store it, and no list of holidays has one.
  if (text.includes("\0")) throw notText;
  return text;
}
