import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, existsSync, openSync, readFileSync, renameSync, statSync } from "node:fs";
import type { Account } from "./account.ts";

const LOG_ROTATION_BYTES = 10 * 1024 * 1024;
const QUOTED_LOG_LINES = 5;

export interface Invocation {
  program: string;
  /** Receives the path by which the program can reach `folder`. */
  args: (folder: string) => string[];
  folder: string;
  account: Account | undefined;
  log: string;
  input?: string;
}

/**
 * Starts a PostgreSQL program in a session of its own, out of reach of the terminal's Ctrl-C.
 *
 * Another account may be unable to walk down to the folder, as under /root. So it inherits the open folder
 * and reaches it through /proc, which needs no privilege and no change to the folders above.
 */
export function spawnProgram({ program, args, folder, account, log, input }: Invocation): ChildProcess {
  const logDescriptor = openSync(log, "a", 0o600);
  const folderDescriptor = openSync(folder, "r");
  try {
    const child = spawn(program, args(account ? "/proc/self/fd/3" : folder), {
      ...account,
      cwd: "/",
      detached: true,
      env: { PATH: process.env.PATH, LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH, LC_ALL: "C", TZ: "UTC" },
      stdio: [input ? "pipe" : "ignore", logDescriptor, logDescriptor, account ? folderDescriptor : "ignore"],
    });
    // A program that ends without reading is reported by its exit status.
    child.stdin?.on("error", () => {}).end(input);
    return child;
  } finally {
    closeSync(logDescriptor);
    closeSync(folderDescriptor);
  }
}

export function logSize(log: string): number {
  return statSync(log, { throwIfNoEntry: false })?.size ?? 0;
}

export function rotateLog(log: string): void {
  if (logSize(log) > LOG_ROTATION_BYTES) renameSync(log, `${log}.old`);
}

export function readLog(log: string, fromByte: number): string {
  return existsSync(log) ? readFileSync(log).subarray(fromByte).toString() : "";
}

/** The end of a failure message: where the log is, and the last things written there. */
export function quoteLog(log: string, fromByte: number): string {
  const lines = readLog(log, fromByte).split("\n").filter(Boolean).slice(-QUOTED_LOG_LINES);
  return [`Its log is ${log}`, ...lines].join("\n  ");
}
