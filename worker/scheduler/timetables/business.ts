// The firings of a schedule that follows a business calendar. Which days are worked is decided in SQL.
import { DateTime } from "luxon";
import type { BusinessSpec } from "../../sdk/schedule.ts";
import { cronFirings } from "./cron.ts";
import { type AsyncFirings, DAY, type Firings } from "./firings.ts";

/** Here a day is a count of days since 1970-01-01, and a wall time is a local time written as if it were UTC. */
export interface BusinessDays {
  firstDay: number;
  lastDay: number;
  /** False outside the days that it covers. */
  has(day: number): Promise<boolean>;
}

/** The calendar can't tell whether the schedule fires at `at`. */
export class Uncovered extends Error {
  readonly at: number;
  readonly isTooEarly: boolean;

  constructor(message: string, at: number, isTooEarly: boolean) {
    super(message);
    this.at = at;
    this.isTooEarly = isTooEarly;
  }
}

export interface BusinessFirings extends AsyncFirings {
  /** From here on the calendar can tell. */
  knownFrom: number;
}

type Direction = keyof Firings;

const SEARCH_YEARS = 30;

const dateOf = (day: number): DateTime => DateTime.fromMillis(day * DAY, { zone: "utc" });

/** The first day of a day's month, or of a later one. Without luxon, as a search asks for every day. */
function monthStart(day: number, monthsLater = 0): number {
  const date = new Date(day * DAY);
  return date.setUTCMonth(date.getUTCMonth() + monthsLater, 1) / DAY;
}

export function businessFirings(spec: BusinessSpec, zone: string, days: BusinessDays): BusinessFirings {
  const { calendar, expressions, nth, shift } = spec;
  const cron = cronFirings(expressions, zone);
  const wallCron = cronFirings(expressions, "UTC");

  const dayOf = (moment: number): number =>
    Math.floor((moment + DateTime.fromMillis(moment, { zone }).offset * 60_000) / DAY);
  const passesOf = (wallTime: number): number[] =>
    DateTime.fromMillis(wallTime, { zone: "utc" })
      .setZone(zone, { keepLocalTime: true })
      .getPossibleOffsets()
      .map((pass) => pass.toMillis());
  const startOf = (day: number): number => Math.min(...passesOf(day * DAY));

  const isCovered = (day: number): boolean => day >= days.firstDay && day <= days.lastDay;

  async function isWorked(day: number, at?: number): Promise<boolean> {
    if (isCovered(day)) return days.has(day);
    const isTooEarly = day < days.firstDay;
    const bound = `${isTooEarly ? "from" : "until"} ${dateOf(isTooEarly ? days.firstDay : days.lastDay).toISODate()}`;
    throw new Uncovered(
      `The calendar "${calendar}" can't tell whether ${dateOf(day).toISODate()} is a business day: it covers dates ` +
        `${bound}. Import that year's holidays${isTooEarly ? ", or start later" : ""}.`,
      at ?? startOf(day),
      isTooEarly,
    );
  }

  /** Whether a business day has this place in its month. It looks no further than it must. */
  async function hasPlace(day: number, place: number, at: number): Promise<boolean> {
    const edge = place > 0 ? monthStart(day) : monthStart(day, 1) - 1;
    let count = 1;
    for (let other = day; other !== edge && count <= Math.abs(place);) {
      other -= Math.sign(place);
      if (await isWorked(other, at)) count++;
    }
    return count === Math.abs(place);
  }

  async function isChosen(day: number, at: number): Promise<boolean> {
    if (!(await isWorked(day, at))) return false;
    for (const place of nth ?? []) if (await hasPlace(day, place, at)) return true;
    return !nth;
  }

  function checkSearch(fromDay: number, day: number): void {
    if (Math.abs(day - fromDay) <= SEARCH_YEARS * 366) return;
    throw new Error(
      `With the calendar "${calendar}", the schedule doesn't fire once in ${SEARCH_YEARS} years.`,
    );
  }

  /** The nearest day after this one that is chosen or might be. It saves asking the cron, which is slow. */
  async function nextCandidate(fromDay: number, day: number, step: number): Promise<number> {
    for (day += step; isCovered(monthStart(day)) && isCovered(monthStart(day, 1) - 1); day += step) {
      checkSearch(fromDay, day);
      if (await isChosen(day, day * DAY)) break;
    }
    return day;
  }

  /** The nearest of the cron's firings that is on a chosen day. */
  async function findChosen(direction: Direction, from: number): Promise<number | undefined> {
    const fromDay = dayOf(from);
    for (let firing = cron[direction](from); firing !== undefined;) {
      const day = dayOf(firing);
      if (await isChosen(day, firing)) return firing;
      checkSearch(fromDay, day);
      const next = await nextCandidate(fromDay, day, direction === "after" ? 1 : -1);
      const edge =
        direction === "after" ? Math.max(firing, startOf(next) - 1) : Math.min(firing, startOf(next + 1));
      firing = cron[direction](edge);
    }
    return undefined;
  }

  function between(firings: Firings, start: number, end: number): number[] {
    const found: number[] = [];
    for (let at = firings.after(start - 1); at !== undefined && at < end; at = firings.after(at))
      found.push(at);
    return found;
  }

  /** The days off whose firings shift to a business day, as far as the calendar knows them. */
  async function daysOffBy(day: number): Promise<number[]> {
    const step = shift === "before" ? 1 : -1;
    const found: number[] = [];
    for (let off = day + step; isCovered(off) && !(await days.has(off)); off += step) found.push(off);
    return found;
  }

  /** A shifted firing keeps its time on the clock, and takes the second pass of one that comes twice. */
  function firingsOn(day: number, daysOff: number[]): number[] {
    const shifted = daysOff.flatMap((off) =>
      between(wallCron, off * DAY, (off + 1) * DAY).map((wallTime) =>
        Math.max(...passesOf(wallTime + (day - off) * DAY)),
      ),
    );
    return [...between(cron, startOf(day), startOf(day + 1)), ...shifted];
  }

  async function findShifted(direction: Direction, from: number): Promise<number> {
    const step = direction === "after" ? 1 : -1;
    const fromDay = dayOf(from + step);
    // The nearest day that the cron names. Asking about each day of a quiet month would be slow.
    let cronDay = -step * Infinity;
    for (let day = fromDay; ; day += step) {
      checkSearch(fromDay, day);
      if (!(await isWorked(day))) continue;
      const daysOff = await daysOffBy(day);
      // A day to spare, since a clock change can push a firing past midnight.
      const [first, last] = [Math.min(day, ...daysOff) - 1, Math.max(day, ...daysOff) + 1];
      if (step > 0 ? cronDay < first : cronDay > last) {
        cronDay = Math.floor(
          Number(wallCron[direction](step > 0 ? first * DAY - 1 : (last + 1) * DAY)) / DAY,
        );
      }
      if (cronDay < first || cronDay > last) continue;
      const beyond = firingsOn(day, daysOff).filter((firing) => Math.sign(firing - from) === step);
      if (beyond.length > 0) return direction === "after" ? Math.min(...beyond) : Math.max(...beyond);
    }
  }

  function findKnownFrom(): number {
    if (days.firstDay === -Infinity) return -Infinity;
    const countsFromMonthStart = nth?.some((place) => place > 0);
    return startOf(countsFromMonthStart ? monthStart(days.firstDay - 1, 1) : days.firstDay);
  }

  const find = shift ? findShifted : findChosen;
  return {
    after: (moment) => find("after", moment),
    before: (moment) => find("before", moment),
    knownFrom: findKnownFrom(),
  };
}
