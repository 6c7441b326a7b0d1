import type { Options } from "./options.ts";
import type { Row } from "./results/row.ts";
import type { CleanUps } from "./rig/clean-ups.ts";
import type { Server } from "./rig/server.ts";

/** What a scenario is given. */
export interface Bench {
  options: Options;
  server: Server;
  /** Run when the scenario ends, however it ends. */
  cleanUps: CleanUps;
  /** A full size at this run's scale. */
  sized(full: number, least?: number): number;
  /** Whether `--match` lets this through. */
  wants(name: string): boolean;
  record(row: Row): void;
  /** Records a failure of one part, and lets the scenario go on. */
  attempt(name: string, part: () => Promise<void>): Promise<void>;
  /** Attempts a part, if it is wanted. */
  part(name: string, measure: (name: string) => Promise<void>): Promise<void>;
}

export type Scenario = (bench: Bench) => Promise<void>;

/** Ends what a part has started as soon as it is done, so that it doesn't weigh on the next. */
export async function apart<Result>(bench: Bench, part: (bench: Bench) => Promise<Result>): Promise<Result> {
  const cleanUps = bench.cleanUps.nested();
  try {
    return await part({ ...bench, cleanUps });
  } finally {
    await cleanUps.run();
  }
}

/** The rounds for work that takes seconds. */
export const fewRounds = (bench: Bench): number => Math.min(bench.options.rounds, 3);
