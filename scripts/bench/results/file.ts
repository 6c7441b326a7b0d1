import { readFileSync, renameSync, writeFileSync } from "node:fs";
import type { Statement } from "../rig/profile.ts";
import type { Row } from "./row.ts";

export interface Outcome {
  rows: Row[];
  failures: string[];
  /** Absent until the scenario has ended. */
  seconds?: number;
  profile?: Statement[];
}

export interface Results {
  /** The hardware, the versions and the options. */
  setting: string;
  outcomes: Record<string, Outcome>;
}

export function saveResults(file: string, results: Results): void {
  writeFileSync(`${file}.new`, JSON.stringify(results));
  renameSync(`${file}.new`, file);
}

/** A later file's scenario replaces an earlier one's, so one can be run again without the rest. */
export function readResults(files: string[]): Results {
  const all = files.map((file) => JSON.parse(readFileSync(file, "utf8")) as Results);
  return {
    setting: [...new Set(all.map(({ setting }) => setting))].join("\n"),
    outcomes: Object.fromEntries(all.flatMap(({ outcomes }) => Object.entries(outcomes))),
  };
}
