import type { DateTime } from "luxon";

/** A fixed set of moments, in epoch milliseconds, that can be walked either way. Both steps are strict. */
export interface Firings {
  after(moment: number): number | undefined;
  before(moment: number): number | undefined;
}

/** The same, where a step may have to ask the database. */
export type AsyncFirings = Record<
  keyof Firings,
  (moment: number) => Promise<number | undefined> | number | undefined
>;

export const DAY = 86_400_000;

function earliest(moments: (number | undefined)[]): number | undefined {
  const known = moments.filter((moment) => moment !== undefined);
  return known.length > 0 ? Math.min(...known) : undefined;
}

function latest(moments: (number | undefined)[]): number | undefined {
  const known = moments.filter((moment) => moment !== undefined);
  return known.length > 0 ? Math.max(...known) : undefined;
}

export function unionOf(members: Firings[]): Firings {
  return {
    after: (moment) => earliest(members.map((member) => member.after(moment))),
    before: (moment) => latest(members.map((member) => member.before(moment))),
  };
}

export function listedFirings(sorted: number[]): Firings {
  return {
    after: (moment) => sorted.find((firing) => firing > moment),
    before: (moment) => sorted.findLast((firing) => firing < moment),
  };
}

/** Months and days follow the zone's calendar, and milliseconds are elapsed time. */
export interface Step {
  months: number;
  days: number;
  milliseconds: number;
}

/** Whole steps from the anchor. Each is counted from there, so a short month doesn't shift the later ones. */
export function steppedFirings(anchor: DateTime, { months, days, milliseconds }: Step): Firings {
  const usualLength = (months * 30.436875 + days) * DAY + milliseconds;
  const firing = (steps: number): number =>
    (months + days > 0 ? anchor.plus({ months: months * steps, days: days * steps }) : anchor).toMillis() +
    milliseconds * steps;

  function stepsUpTo(moment: number): number {
    let steps = Math.floor((moment - anchor.toMillis()) / usualLength);
    while (firing(steps) > moment) steps--;
    while (firing(steps + 1) <= moment) steps++;
    return steps;
  }

  return {
    after: (moment) => firing(stepsUpTo(moment) + 1),
    before: (moment) => firing(stepsUpTo(moment - 1)),
  };
}
