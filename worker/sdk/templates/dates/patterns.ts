import { DateTime } from "luxon";
import { fail } from "../errors.ts";
import { lookup } from "../python/values.ts";
import type { Moment } from "./moment.ts";

/** A luxon pattern, or a function where luxon has none. */
type Field = string | ((at: DateTime, moment: Moment) => string | number);

const ENGLISH = { locale: "en-US", numberingSystem: "latn", outputCalendar: "gregory" } as const;
const padded = (value: number, width: number, fill = "0"): string => String(value).padStart(width, fill);
const weekOfYear = (at: DateTime, daysIntoWeek: number): string =>
  padded(Math.floor((at.ordinal + 6 - daysIntoWeek) / 7), 2);

function fraction(digits: number): Field {
  return (_at, { microsecond }) => padded(microsecond, 6).slice(0, digits);
}

function zoneAbbreviation(at: DateTime): string {
  if (at.offset === 0 && at.zone.isUniversal) return "UTC";
  // A locale knows the abbreviations of its own region only.
  const names = ["en-US", "en-GB", "en-AU", "en-IN", "ja-JP"].map((locale) =>
    at.toFormat("ZZZZ", { locale }),
  );
  return names.find((name) => /^[A-Z]+$/.test(name)) ?? at.toFormat("ZZZ").replace(/00$/, "");
}

function ordinal(value: number): string {
  const suffixes: Record<string, string> = { one: "st", two: "nd", few: "rd" };
  return value + (suffixes[new Intl.PluralRules("en", { type: "ordinal" }).select(value)] ?? "th");
}

// prettier-ignore
const DIRECTIVES: Record<string, Field> = {
  Y: "yyyy", y: "yy", m: "MM", d: "dd", H: "HH", I: "hh", M: "mm", S: "ss", f: fraction(6), p: "a", j: "ooo",
  a: "EEE", A: "EEEE", b: "MMM", h: "MMM", B: "MMMM", u: "E", G: "kkkk", g: "kk", V: "WW", z: "ZZZ", ":z": "ZZ", s: "X",
  F: "yyyy-MM-dd", T: "HH:mm:ss", X: "HH:mm:ss", R: "HH:mm", D: "MM/dd/yy", x: "MM/dd/yy", r: "hh:mm:ss a",
  n: "\n", t: "\t", "%": "%", Z: zoneAbbreviation,
  c: (_at, moment) => strftime(moment, "%a %b %e %T %Y"),
  C: (at) => Math.floor(at.year / 100),
  e: (at) => padded(at.day, 2, " "),
  k: (at) => padded(at.hour, 2, " "),
  l: (at) => padded(at.hour % 12 || 12, 2, " "),
  P: (at) => (at.hour < 12 ? "am" : "pm"),
  w: (at) => at.weekday % 7,
  U: (at) => weekOfYear(at, at.weekday % 7),
  W: (at) => weekOfYear(at, at.weekday - 1),
};

// prettier-ignore
const PENDULUM_TOKENS: Record<string, Field> = {
  YYYY: "yyyy", YY: "yy", Y: "y", Q: "q", MMMM: "MMMM", MMM: "MMM", MM: "MM", M: "M", DDDD: "ooo", DDD: "o", DD: "dd", D: "d",
  dddd: "EEEE", ddd: "EEE", E: "E", HH: "HH", H: "H", hh: "hh", h: "h", mm: "mm", m: "m", ss: "ss", s: "s",
  SSSSSS: fraction(6), SSSSS: fraction(5), SSSS: fraction(4), SSS: "SSS", SS: "uu", S: "uuu", A: "a", ZZ: "ZZZ", Z: "ZZ", z: "z",
  X: "X", x: "x", LT: "h:mm a", LTS: "h:mm:ss a", L: "MM/dd/yyyy", LL: "MMMM d, yyyy", LLL: "MMMM d, yyyy h:mm a",
  LLLL: "EEEE, MMMM d, yyyy h:mm a", zz: zoneAbbreviation,
  Do: (at) => ordinal(at.day),
  Mo: (at) => ordinal(at.month),
  Qo: (at) => ordinal(at.quarter),
  dd: (at) => at.toFormat("EEE", ENGLISH).slice(0, 2),
  d: (at) => at.weekday % 7,
};
const PENDULUM_PATTERN = new RegExp(
  [String.raw`\[([^[]*?)\]|\\(.)`, ...Object.keys(PENDULUM_TOKENS).sort((a, b) => b.length - a.length)].join(
    "|",
  ),
  "g",
);

function write(moment: Moment, field: Field): string {
  return typeof field === "string" ? moment.at.toFormat(field, ENGLISH) : String(field(moment.at, moment));
}

export function strftime(moment: Moment, pattern: string): string {
  return pattern.replace(/%([-_^]?)(:z|.)/gs, (whole, flag: string, letter: string) => {
    const field = lookup(DIRECTIVES, letter);
    if (field === undefined) return whole;
    const text = moment.type !== "datetime" && /z/i.test(letter) ? "" : write(moment, field);
    if (flag === "^") return text.toUpperCase();
    return flag
      ? text.replace(/^[0 ]+(?=\d)/, (zeros) => (flag === "-" ? "" : " ".repeat(zeros.length)))
      : text;
  });
}

export function formatLikePendulum(moment: Moment, pattern: string): string {
  return pattern.replace(
    PENDULUM_PATTERN,
    (token, bracketed?: string, escaped?: string) =>
      bracketed ?? escaped ?? write(moment, PENDULUM_TOKENS[token] ?? token),
  );
}

/** When reading, a leading zero is optional. */
const LENIENT: Record<string, string> = { m: "M", d: "d", H: "H", I: "h", M: "m", S: "s", j: "o", f: "u" };

export function strptime(text: string, pattern: string): DateTime {
  const tokens = pattern.replace(/%(.)|'|[^%']+/gs, (literal, letter?: string) => {
    if (letter === undefined) return literal === "'" ? "''" : `'${literal}'`;
    if (letter === "z") return /[-+]\d{4}/.test(text.slice(-5)) ? "ZZZ" : "ZZ";
    const field = LENIENT[letter] ?? DIRECTIVES[letter];
    return typeof field === "string" ? field : fail(`%${letter} can't be used for reading a date`);
  });
  const offsetText = pattern.includes("%z") ? text.replace(/Z$/, "+00:00") : text;
  const at = DateTime.fromFormat(offsetText, tokens, { ...ENGLISH, zone: "utc", setZone: true });
  if (!at.isValid) fail(`'${text}' does not match the date format '${pattern}'`);
  // Python's defaults: a missing date is in 1900, and two-digit years run from 1969 to 2068.
  if (pattern.includes("%y")) return at.set({ year: 1969 + ((at.year - 1969 + 100) % 100) });
  if (/%[YGFDx]/.test(pattern)) return at;
  return at.set(/%[mdbBj]/.test(pattern) ? { year: 1900 } : { year: 1900, month: 1, day: 1 });
}
