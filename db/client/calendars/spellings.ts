// The ways in which one cell can spell a date.
import { type DateOrder, isoDay } from "./days.ts";

export const DATE_ORDERS: DateOrder[] = ["dmy", "mdy", "ymd"];

export interface Spelling {
  /** The day that it means under each order. An order is absent if there is no such day. */
  days: Partial<Record<DateOrder, string>>;
  hasTimeOfDay: boolean;
  /** From 0 for Sunday, if the cell names one. */
  weekday?: number;
}

const LONGEST_DATE = 80;
const MONTH_LANGUAGES = ["en", "de", "fr", "es", "it", "pt", "nl"];
const ENGLISH_WEEKDAYS = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
const JAPANESE_WEEKDAYS = "日月火水木金土";
/** The year before each era's first. */
const ERAS: Record<string, number> = { 令和: 2018, r: 2018, 平成: 1988, h: 1988, 昭和: 1925, s: 1925 };

const WEEKDAY =
  /\(?\b(sun|mon|tue|wed|thu|fri|sat)(?:day|s|sday|nesday|rs?|rsday|urday)?\b\.?\)?|\(([日月火水木金土])(?:曜日?)?(?:・祝)?\)|([日月火水木金土])曜日?/u;
const TIME =
  /(?:t|,? )(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?([ap]m)? ?(?:z|utc|gmt)? ?(?:[+-]\d\d(?::?\d\d)?)?$/;
const ERA_YEAR = /^(令和|平成|昭和|[rhs]) ?(\d\d?|元)(?= ?[年./-])/u;

let months: Map<string, number> | undefined;

function monthNumber(word: string): number | undefined {
  months ??= new Map([
    ["sept", 9],
    ["mrz", 3],
    ...MONTH_LANGUAGES.flatMap((language) =>
      (["long", "short"] as const).flatMap((month) => {
        const names = new Intl.DateTimeFormat(language, { month, timeZone: "UTC" });
        return Array.from({ length: 12 }, (_, index): [string, number] => [
          names.format(Date.UTC(2000, index)).toLowerCase().replace(".", ""),
          index + 1,
        ]);
      }),
    ),
  ]);
  return months.get(word);
}

/** Without full-width digits, letter case, or the wrapping that keeps a spreadsheet from converting a cell. */
function plain(cell: string): string {
  return cell
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\p{Cf}/gu, "")
    .replace(/[\p{Pd}−]/gu, "-")
    .replace(/\s+/g, " ")
    .trim()
    .replace(/^=?["']|["']$/g, "");
}

/** Two digits are a year from 1969 to 2068, as in POSIX. */
function dayOf(year: string, month: string | number, day: string): string | undefined {
  if (![2, 4].includes(year.length) || String(month).length > 2 || day.length > 2) return undefined;
  const century = year.length === 4 ? 0 : Number(year) < 69 ? 2000 : 1900;
  return isoDay(century + Number(year), Number(month), Number(day));
}

function inAnyOrder(day: string | undefined): Spelling["days"] {
  return { dmy: day, mdy: day, ymd: day };
}

function readDays(date: string): Spelling["days"] | undefined {
  const parts = date
    .replace(ERA_YEAR, (_, era: string, year: string) => String((ERAS[era] ?? 0) + (Number(year) || 1)))
    .replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3")
    .replace(/(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:of|de)\b/g, " ")
    .replace(/[-/.,年月日년월일]/gu, " ")
    .match(/\d+|[^\d ]+/g);
  if (parts?.length !== 3) return undefined;
  const [first = "", second = "", third = ""] = parts;
  const words = parts.filter((part) => !/^\d/.test(part));
  if (words.length === 0) {
    if (first.length === 4 || /[年년]/u.test(date)) return inAnyOrder(dayOf(first, second, third));
    if (first.length > 2 || second.length > 2) return undefined;
    return {
      dmy: dayOf(third, second, first),
      mdy: dayOf(third, first, second),
      ymd: dayOf(first, second, third),
    };
  }
  const month = words.length === 1 ? monthNumber(words.join()) : undefined;
  if (month === undefined || words[0] === third) return undefined;
  if (words[0] === first) return inAnyOrder(dayOf(third, month, second));
  return inAnyOrder(first.length === 4 ? dayOf(first, month, third) : dayOf(third, month, first));
}

/** Undefined unless the whole cell has the form of a date, which 2027-02-30 has. */
export function readSpelling(cell: string): Spelling | undefined {
  if (cell.length > LONGEST_DATE) return undefined;
  const text = plain(cell);
  const [weekdayText = "", english, ...japanese] = WEEKDAY.exec(text) ?? [];
  const dateAndTime = text.replace(weekdayText, " ").trim();
  const [timeText = "", hour = "0", minute = "0", second = "0", half] = TIME.exec(dateAndTime) ?? [];
  const days = readDays(dateAndTime.slice(0, dateAndTime.length - timeText.length));
  if (!days) return undefined;
  const isMidnight = Number(hour) === (half ? 12 : 0) && half !== "pm" && !/[1-9]/.test(`${minute}${second}`);
  const weekday = english ? ENGLISH_WEEKDAYS.indexOf(english) : JAPANESE_WEEKDAYS.indexOf(japanese.join(""));
  return { days, hasTimeOfDay: !isMidnight, weekday: weekdayText ? weekday : undefined };
}

export function isWeekdayName(cell: string): boolean {
  const text = plain(cell);
  return text.replace(WEEKDAY, "") === "" || (text.length === 1 && JAPANESE_WEEKDAYS.includes(text));
}

const YEARS = /^\d{4}(?: ?[-/] ?(?:\d{4}|[2-9]\d))?$/;
const FAILED_DATES = [
  /^(?:tb[acd]|n\/?a|null|none|unknown|未定|[?-]+|#[#\w/]+[!?]?)$/u,
  /^(?=.*\d)\w{1,5} ?[-/.年] ?\w{1,9} ?[-/.月] ?\w/u,
  /^\d\d?\w{0,2}[-/. ]+\p{L}+[-/., ]+\d\d/u,
  /^\p{L}+[. ]+\d\d?(?:st|nd|rd|th)?[, ]+\d\d/u,
  /^\d\d? ?[-/.月] ?\d|^\d{4}[-/.][01]|^\d{5}/u,
];

/** Whether someone was trying to write a date, and not a title or a heading. */
export function isMeantAsDate(cell: string): boolean {
  if (readSpelling(cell)) return true;
  const text = plain(cell.slice(0, LONGEST_DATE));
  if (YEARS.test(text)) return false;
  const words = text.replace(WEEKDAY, "").match(/\p{L}{3,}|\P{ASCII}/gu) ?? [];
  const isDayOfMonth = /(?<!\d)\d\d?(?!\d)/.test(text) && words.length === 1 && !!monthNumber(words.join());
  return isDayOfMonth || /^[^\p{L}]*\d[^\p{L}]*$/u.test(text) || FAILED_DATES.some((form) => form.test(text));
}
