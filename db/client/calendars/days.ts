// What both formats are read into.

export interface CalendarDay {
  /** As 2027-01-31. */
  day: string;
  name: string | null;
  /** Set on a day that is worked even if it falls on a weekend. */
  is_business_day?: boolean;
}

export interface ListedDay extends CalendarDay {
  line: number;
}

export type DateOrder = "dmy" | "mdy" | "ymd";

export interface ReadOptions {
  /** A label that TextDecoder knows. The default is UTF-8. */
  encoding?: string;
  /** CSV: how to read 01/02/2027 where the file doesn't settle it. */
  dateOrder?: DateOrder;
  /** CSV: the heading or the number, from 1, of the column to take where several hold dates. */
  dateColumn?: string;
  /** iCalendar: the last year in which a rule without an end repeats. */
  untilYear?: number;
  /** Hears what was decided for the caller, in a sentence each. */
  onRemark?: (remark: string) => void;
}

export const FIRST_YEAR = 1900;
export const LAST_YEAR = 2199;
const MOST_DAYS = 50_000;
const LONGEST_QUOTATION = 60;

/** `code` is the SQLSTATE that the database gives for bad input. */
export class CalendarFileError extends Error {
  override name = "CalendarFileError";
  readonly code = "22023";

  constructor(message: string, line?: number) {
    super(line === undefined ? message : `Line ${line}: ${message}`);
  }
}

/** A piece of the file, for a message. */
export function quoted(text: string): string {
  return `'${text.length > LONGEST_QUOTATION ? `${text.slice(0, LONGEST_QUOTATION).toWellFormed()}…` : text}'`;
}

export function oneLine(text: string): string {
  return text.replace(/[\t\n\r \u00a0]+/g, " ").trim();
}

/** Two holidays can fall on one day, which then has both names. */
export function mergeDays(listed: Iterable<ListedDay>): CalendarDay[] {
  const days = new Map<string, { first: ListedDay; names: Set<string> }>();
  let count = 0;
  for (const entry of listed) {
    if (++count > MOST_DAYS)
      throw new CalendarFileError(`The file lists more than ${MOST_DAYS} days.`, entry.line);
    const { first, names } = days.get(entry.day) ?? { first: entry, names: new Set<string>() };
    if (!first.is_business_day !== !entry.is_business_day) {
      throw new CalendarFileError(
        `${entry.day} is both a business day and a holiday: see line ${first.line}.`,
        entry.line,
      );
    }
    if (entry.name) names.add(entry.name);
    days.set(entry.day, { first, names });
  }
  return [...days.values()]
    .map(({ first, names }) => ({
      day: first.day,
      name: [...names].join(" / ") || null,
      ...(first.is_business_day && { is_business_day: true }),
    }))
    .sort((one, other) => (one.day < other.day ? -1 : 1));
}

/** As 2027-01-31, or undefined if there is no such day in the years that a calendar can have. */
export function isoDay(year: number, month: number, day: number): string | undefined {
  if (year < FIRST_YEAR || year > LAST_YEAR) return undefined;
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day
    ? date.toISOString().slice(0, 10)
    : undefined;
}
