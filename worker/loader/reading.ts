// What a scheduler remembers of each file, and whether the folder still matches it.
import { type BigIntStats, statSync } from "node:fs";
import path from "node:path";
import { matchGlobs } from "./declared-files.ts";
import { readInput, sha256 } from "./inputs.ts";

/** Stored as JSON, so that a restart evaluates nothing that is unchanged. */
export interface Reading {
  /** Each file that the load read or missed, with its digest. */
  inputs: [path: string, digest: string][];
  globs: string[];
  /** The digest of the names that `globs` matched. */
  matches: string;
  /** After a failure, those of the last good load. */
  dagIds: string[];
  /** "bundling" runs none of the author's code. */
  failure?: { stage: "bundling" | "evaluation"; digest: string };
}

/** A file that changed more recently than this could change again without a new timestamp. */
const COARSEST_TIMESTAMP_MS = 2000;

export async function digestOfMatches(root: string, globs: string[]): Promise<string> {
  // A "!" pattern narrows only its own DAG's list, so here it must hide nothing.
  const matches = await matchGlobs(
    root,
    globs.filter((pattern) => !pattern.startsWith("!")),
  );
  return sha256(matches.join("\0"));
}

/** Digests by path, each with the file's identity and times when it was taken. */
export type DigestCache = Map<string, { stamp: string; digest: string }>;

function statOrNothing(file: string): BigIntStats | undefined {
  try {
    return statSync(file, { bigint: true });
  } catch {
    return undefined;
  }
}

async function digestOf(root: string, file: string, cache: DigestCache): Promise<string> {
  const stats = statOrNothing(path.join(root, file));
  const stamp = stats && [stats.dev, stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join();
  const cached = cache.get(file);
  if (cached && cached.stamp === stamp) return cached.digest;
  const isSettled = stats && Date.now() - Number(stats.ctimeMs) > COARSEST_TIMESTAMP_MS;
  const { digest, read } = await readInput(root, file);
  if (stamp && isSettled && read) cache.set(file, { stamp, digest });
  return digest;
}

/** Compares readings with the folder as it is now, looking at each shared helper or pattern once. */
export function comparerFor(
  root: string,
  cache: DigestCache,
): (reading: Reading | Pick<Reading, "inputs">) => Promise<boolean> {
  const digests = new Map<string, string>();
  const matches = new Map<string, string>();
  return async function isCurrent(reading) {
    for (const [file, digest] of reading.inputs) {
      if (!digests.has(file)) digests.set(file, await digestOf(root, file, cache));
      if (digests.get(file) !== digest) return false;
    }
    if (!("globs" in reading)) return true;
    const key = reading.globs.join("\0");
    if (!matches.has(key)) matches.set(key, await digestOfMatches(root, reading.globs));
    return matches.get(key) === reading.matches;
  };
}
