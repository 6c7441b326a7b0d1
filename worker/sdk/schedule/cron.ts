// Reads cron text as Airflow does, and hands it to cron-parser in that library's dialect.
import { type CronExpression, CronExpressionParser } from "cron-parser";

const PRESETS = new Map([
  ["@hourly", "0 * * * *"],
  ["@daily", "0 0 * * *"],
  ["@midnight", "0 0 * * *"],
  ["@weekly", "0 0 * * 0"],
  ["@monthly", "0 0 1 * *"],
  ["@quarterly", "0 0 1 */3 *"],
  ["@yearly", "0 0 1 1 *"],
  ["@annually", "0 0 1 1 *"],
]);

const MONTHS = ["JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"];
const WEEKDAYS = ["SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"];

interface Field {
  first: number;
  count: number;
  names?: string[];
}

const FIELDS: Field[] = [
  { first: 0, count: 60 },
  { first: 0, count: 24 },
  { first: 1, count: 31 },
  { first: 1, count: 12, names: MONTHS },
  { first: 0, count: 7, names: WEEKDAYS },
  { first: 0, count: 60 },
];

/** The text with a preset spelt out, in upper case, with single spaces. */
export function normalizeCron(text: string): string {
  const tidy = text.trim().replace(/\s+/g, " ");
  if (!tidy.startsWith("@")) return tidy.toUpperCase();
  const expression = PRESETS.get(tidy.toLowerCase());
  if (!expression) throw new Error(`the presets are @once, ${[...PRESETS.keys()].join(", ")}`);
  return expression;
}

/**
 * Lists the values of a range that cron-parser refuses (22-2, FRI-MON, one that overlaps another in a list) or takes
 * too far (MON/2 to Sunday). Anything else is left for it to read.
 */
function expandRange(item: string, { first, count, names = [] }: Field, isInList: boolean): string[] {
  const numbered = item.replace(/[A-Z]{3}/g, (name) =>
    names.includes(name) ? String(names.indexOf(name) + first) : name,
  );
  const last = first + count - 1;
  const range = numbered
    .replace(/^\*/, isInList ? `${first}-${last}` : "*")
    .replace(/^(\d+)\//, (whole, from) => (Number(from) <= last ? `${from}-${last}/` : whole));
  const [, fromText, toText = fromText, step = "1"] = /^(\d+)(?:-(\d+)(?:\/([1-9]\d*))?)?$/.exec(range) ?? [];
  const [from, to] = [Number(fromText), Number(toText)];
  const isValid = Math.min(from, to) >= first && Math.max(from, to) <= (names === WEEKDAYS ? 7 : last);
  if (!isValid || (from <= to && !isInList)) return [range];
  const length = to - from + 1 + (from > to ? count : 0);
  return Array.from({ length }, (_, index) => String(((from - first + index) % count) + first)).filter(
    (_, index) => index % Number(step) === 0,
  );
}

function expandField(text: string, field: Field): string {
  const items = text.split(",");
  return [...new Set(items.flatMap((item) => expandRange(item, field, items.length > 1)))].join(",");
}

/**
 * Parsers that together fire when the normalized expression does. They run on a clock without time zone,
 * written as UTC, so that what happens at a clock change is decided in one place outside them.
 */
export function parseCron(expression: string): CronExpression[] {
  const texts = expression.split(" ");
  if (texts.length !== 5 && texts.length !== 6) {
    throw new Error("it needs five fields: minute, hour, day of month, month and day of week");
  }
  if (/(^|[ ,])H/.test(expression)) throw new Error("H has no fixed value, so write a number in its place");
  const [minute, hour, day, month, weekday = "", second = "0"] = texts.map((text, index) =>
    expandField(text, FIELDS[index] as Field),
  );
  const weekdays = weekday.replace(/L(\d)/g, "$1L");
  // cron-parser takes one "nth weekday" to an expression.
  return (weekdays.includes("#") ? weekdays.split(",") : [weekdays]).map((days) =>
    CronExpressionParser.parse([second, minute, hour, day, month, days].join(" "), { tz: "UTC" }),
  );
}
