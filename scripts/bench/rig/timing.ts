export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export interface Contender {
  name: string;
  /** Does the work once, and gives its figure. */
  measure(): Promise<number>;
  /** For a slow one: it sits out the other rounds, and the one that warms up. */
  mostRounds?: number;
}

export interface Series {
  name: string;
  samples: number[];
}

/** Lets each take its turn in every round, after one that warms up, so that a slow spell of the machine hits all. */
export async function takeTurns(
  rounds: number,
  first: Contender,
  ...others: Contender[]
): Promise<[Series, ...Series[]]> {
  const seriesOf = ({ name }: Contender): Series => ({ name, samples: [] });
  const series: [Series, ...Series[]] = [seriesOf(first), ...others.map(seriesOf)];
  for (let round = 0; round <= rounds; round++) {
    for (const [index, contender] of [first, ...others].entries()) {
      const { mostRounds } = contender;
      if (mostRounds !== undefined && (round === 0 || round > mostRounds)) continue;
      const figure = await contender.measure();
      if (round > 0) series[index]?.samples.push(figure);
    }
  }
  return series;
}

export function assertCount(what: string, found: number | undefined, expected: number): void {
  if (found !== expected) throw new Error(`Expected ${expected} ${what}, and found ${found}`);
}
