import { inspect } from "node:util";
import { DateTime, IANAZone } from "luxon";

const YEAR_FIRST = /^(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})(?:(?:T|\s+)(\d{1,2})(.*))?$/i;
const COMPACT = /^\d{8}(T.+)?$/;

/** Asking Intl takes longer than compiling a small DAG. */
const knownZones = new Map<string, string>();

export function readTimezone(timezone: unknown = "UTC"): string {
  const name = typeof timezone === "string" ? timezone.trim() : "";
  const remembered = knownZones.get(name);
  if (remembered) return remembered;
  // Intl also takes abbreviations, and guesses: BST is Bangladesh to it. PostgreSQL reads offsets backwards.
  if (!/\/|^(UTC|GMT)$|^[a-z]{5,}$/i.test(name) || !IANAZone.isValidZone(name)) {
    throw new Error(
      `timezone ${inspect(timezone)} is not a time zone. Use an IANA name such as "Asia/Tokyo" or "UTC".`,
    );
  }
  const known = new Intl.DateTimeFormat("en", { timeZone: name }).resolvedOptions().timeZone;
  // Intl answers with an older name for some zones, which would surprise whoever wrote the newer one.
  const zone = known.toLowerCase() === name.toLowerCase() ? known : name;
  knownZones.set(name, zone);
  return zone;
}

function parseText(text: string, zone: string): DateTime | undefined {
  if (COMPACT.test(text)) return DateTime.fromISO(text, { zone });
  const [, year, month, day, hour = "0", rest = ""] = YEAR_FIRST.exec(text) ?? [];
  if (!year || !month || !day) return undefined;
  const time = hour.padStart(2, "0") + rest.replace(/\s+/g, "").replace(/UTC$/i, "Z");
  return DateTime.fromISO(`${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}T${time}`, { zone });
}

function parse(value: unknown, zone: string): DateTime | undefined {
  if (typeof value === "string") return parseText(value.trim(), zone);
  if (value instanceof Date) return DateTime.fromJSDate(value);
  return DateTime.isDateTime(value) ? value : undefined;
}

export function isDate(text: string): boolean {
  return parse(text, "UTC")?.isValid === true;
}

/** A Moment as ISO text in UTC. `option` names it in errors. */
export function readMoment(option: string, value: unknown, zone: string): string {
  const moment = parse(value, zone)?.toUTC();
  if (moment?.isValid && moment.year >= 1 && moment.year <= 9999) return moment.toJSDate().toISOString();
  const isAmbiguous = typeof value === "string" && /^\s*\d{1,2}[-/.]\d{1,2}[-/.]\d{2,4}/.test(value);
  const problem = isAmbiguous ? "could have the day or the month first" : "is not a date";
  throw new Error(
    `${option} ${inspect(value)} ${problem}. Write it year first, as "2021-01-31" or "2021-01-31T09:00".`,
  );
}

const LONGEST_LOAD = 2_000;

/** Refuses `new Date()` by name. The loader finds its relatives, by loading a file twice. */
export function refuseCurrentTime(option: string, value: unknown): void {
  const age = Date.now() - (typeof value === "string" ? NaN : Number(value));
  if (!(age >= 0 && age <= LONGEST_LOAD)) return;
  throw new Error(
    `${option} is the current time, so it would change each time the file is loaded and the schedule ` +
      `would keep moving. Write a fixed date, such as "2021-01-01", or leave it out.`,
  );
}
