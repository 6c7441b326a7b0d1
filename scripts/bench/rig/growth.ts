import { apart, type Bench } from "../scenario.ts";
import type { Series } from "./timing.ts";

/** Measures at a tenth of a size and then at all of it, with nothing of the one left running beside the other. */
export async function atBothSizes<Figures>(
  bench: Bench,
  size: number,
  measure: (bench: Bench, size: number) => Promise<Figures>,
): Promise<{ full: Figures; tenth: Figures }> {
  const tenth = await apart(bench, (own) => measure(own, Math.ceil(size / 10)));
  return { tenth, full: await apart(bench, (own) => measure(own, size)) };
}

/** For a rate, or a cost that shouldn't grow at all. */
export const aTenth = (samples: number[]): Series => ({ name: "a tenth", samples });

/** For a cost that may grow with the work. A ratio of 1 or more then means that it grows no faster. */
export const tenTenths = (samples: number[]): Series => ({
  name: "10 × a tenth",
  samples: samples.map((cost) => cost * 10),
});
