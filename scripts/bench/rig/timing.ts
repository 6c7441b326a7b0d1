export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export interface Contender {
  name: string;
  /** Does the work once, and gives its figure. */
  measure(): Promise<number>;
  /** For a slow one: it sits out the other rounds. */
  mostRounds?: number;
  /** It sits out the round that warms up. */
  startsCold?: boolean;
}

export interface Series {
  name: string;
  samples: number[];
}

/**
 * Lets each take its turn in every round, after one that warms up, so that a slow spell of the machine hits all.
 * The order turns round each time, since one's vacuums and checkpoints fall into the next one's turn.
 */
export async function takeTurns(
  rounds: number,
  first: Contender,
  ...others: Contender[]
): Promise<[Series, ...Series[]]> {
  const seriesOf = ({ name }: Contender): Series => ({ name, samples: [] });
  const series: [Series, ...Series[]] = [seriesOf(first), ...others.map(seriesOf)];
  for (let round = 0; round <= rounds; round++) {
    const turns = [...[first, ...others].entries()];
    for (const [index, contender] of round % 2 === 0 ? turns : turns.reverse()) {
      if (round === 0 ? contender.startsCold : round > (contender.mostRounds ?? rounds)) continue;
      const figure = await contender.measure();
      if (round > 0) series[index]?.samples.push(figure);
    }
  }
  return series;
}

export function assertCount(what: string, found: number | undefined, expected: number): void {
  if (found !== expected) throw new Error(`Expected ${expected} ${what}, and found ${found}`);
}
