// What tasks and callbacks write down for themselves, in a file that Millrace knows nothing of.
import { appendFileSync } from "node:fs";
import path from "node:path";

export const folderVariable = "CHAOS_FOLDER";
export const originVariable = "CHAOS_ORIGIN";

const steadyMs = (): number => Number(process.hrtime.bigint() / 1000n) / 1000;

/** The time of day at which the machine's steady clock began. The chaos run hands its own to all its processes. */
export const origin = Number(process.env[originVariable] ?? Math.round(Date.now() - steadyMs()));

/** Milliseconds since 1970, the same in every process, whatever its own time of day. */
export function now(): number {
  return origin + steadyMs();
}

export interface Instance {
  taskId: string;
  mapIndex: number;
}

/** Names one try. A task returns its own, so every value says which try made it. */
export interface Stamp extends Instance {
  dagId: string;
  runId: string;
  tryNumber: number;
}

export type Happening =
  /** `takes` is how much it needs of each limit. */
  | {
      event: "start";
      inputs: Stamp[];
      takes: Record<string, number>;
      workerPid: number;
      clockErrorMs: number;
    }
  | { event: "alive" | "return" | "throw" }
  /** Millrace has accepted an XCom that the try began to push at `since`. */
  | { event: "pushed"; since: number }
  | { event: "callback"; name: string };

export type Entry = Stamp & Happening & { at: number };

export function recordIn(folder: string): string {
  return path.join(folder, "record.jsonl");
}

export function write(stamp: Stamp, happening: Happening): void {
  const entry: Entry = { ...stamp, ...happening, at: now() };
  // One write to a file that is open for appending, so lines never mix.
  appendFileSync(recordIn(process.env[folderVariable] ?? ""), `${JSON.stringify(entry)}\n`);
}
