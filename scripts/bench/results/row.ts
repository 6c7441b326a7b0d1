import type { Series } from "../rig/timing.ts";
import { median, percentile } from "./statistics.ts";

/** One line of the report. It holds samples, so that saved results can be summed up again. */
export interface Row {
  work: string;
  /** More is better for a rate, which ends in "/s", and less for anything else. */
  unit: string;
  samples: number[];
  /** The median, if absent. */
  percentile?: number;
  /** A peer, or Millrace under other conditions. */
  against?: Series;
  /** At least so many times as good as `against`, or at most so many of the unit. */
  target?: { times: number } | { atMost: number };
  /** Left out of the table unless it misses its target. */
  isDetail?: boolean;
}

/** "Within 20%", which is also what growing no faster than the work is taken to mean. */
export const withinAFifth = { times: 0.8 };

export function figureOf(row: Row, samples = row.samples): number {
  return row.percentile ? percentile(samples, row.percentile) : median(samples);
}

/** Above 1 when Millrace does better. */
export function ratioOf(row: Row): number | undefined {
  if (!row.against) return undefined;
  const [own, other] = [figureOf(row), figureOf(row, row.against.samples)];
  return row.unit.endsWith("/s") ? own / other : other / own;
}

/** Undefined when there is no target, or its peer didn't run. */
export function isMet(row: Row): boolean | undefined {
  if (!row.target) return undefined;
  if ("atMost" in row.target) return figureOf(row) <= row.target.atMost;
  const ratio = ratioOf(row);
  return ratio === undefined ? undefined : ratio >= row.target.times;
}

/** The row that stands for several details in the table. */
export function slowestOf(rows: Row[], heading: string): Row {
  const slowest = rows.reduce((worst, row) => (figureOf(row) > figureOf(worst) ? row : worst));
  return { ...slowest, isDetail: false, work: `${heading}. The slowest: ${slowest.work}` };
}
