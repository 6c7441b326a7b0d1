// How much a DAG and its file may hold. Counting as they grow stops a runaway loop before it fills the memory.
import type { DagDefinition } from "./definition.ts";
import { DagError, type Site } from "./site.ts";

const LIMITS = {
  DAGs: { inDag: 1, inFile: 10_000, advice: "Spread the DAGs over several files." },
  tasks: { inDag: 50_000, inFile: 200_000, advice: "Map one task over a list, or split it." },
  groups: { inDag: 50_000, inFile: 200_000, advice: "Map one group over a list, or split it." },
  edges: {
    inDag: 1_000_000,
    inFile: 2_000_000,
    advice: "Put an empty() task between lists of tasks that all depend on each other.",
  },
  "characters of text": {
    inDag: 128_000_000,
    inFile: 128_000_000,
    advice: "Keep long docs, commands and data in files, and out of what every task repeats.",
  },
};

export type Counted = keyof typeof LIMITS;
export type Tally = Partial<Record<Counted, number>>;

/** Adds to what a DAG and its file hold, and refuses what is too much. */
export function count(
  { dagId, tally, fileTally }: DagDefinition,
  what: Counted,
  amount = 1,
  site?: Site,
): void {
  const { inDag, inFile, advice } = LIMITS[what];
  const isDagFull = (tally[what] = (tally[what] ?? 0) + amount) > inDag;
  const isFileFull = (fileTally[what] = (fileTally[what] ?? 0) + amount) > inFile;
  if (!isDagFull && !isFileFull) return;
  const [subject, limit] = isDagFull ? [`DAG "${dagId}"`, inDag] : ["This file", inFile];
  throw new DagError(
    `${subject} has more than ${limit.toLocaleString("en-US")} ${what}, which is the limit. ${advice}`,
    site,
  );
}

/** The characters in all of a JSON value's texts. */
export function textLength(value: unknown): number {
  if (typeof value === "string") return value.length;
  if (typeof value !== "object" || value === null) return 0;
  return Object.values(value).reduce<number>((sum, member) => sum + textLength(member), 0);
}
