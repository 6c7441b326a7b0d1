// Real pipes. Node's own are sockets, which cost twice as much to write to, and on which `echo > /dev/stderr` fails.
import { execFileSync } from "node:child_process";
import { constants, mkdtempSync, openSync, readSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

/** The most that Linux lets an unprivileged process make a pipe hold. */
const LARGEST_PIPE_BYTES = 1024 * 1024;

export interface Pipe {
  /** Doesn't block. */
  reader: number;
  writer: number;
}

let scratch: Buffer | undefined;

export function openReader(file: string): number {
  return openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
}

export function openPipe(file: string): Pipe {
  return { reader: openReader(file), writer: openSync(file, constants.O_WRONLY) };
}

/** In memory where the system has such a folder, so that a full or read-only disk is no hindrance. */
function makeFolder(): string {
  try {
    return mkdtempSync("/dev/shm/millrace-pipes-");
  } catch {
    return mkdtempSync(path.join(tmpdir(), "millrace-pipes-"));
  }
}

/** Their names are gone when this returns, so a kill leaves nothing on disk. */
export function makePipes<Opened>(count: number, open: (file: string) => Opened): Opened[] {
  const folder = makeFolder();
  const files = Array.from({ length: count }, (_, index) => path.join(folder, String(index)));
  try {
    execFileSync("mkfifo", files, { stdio: "pipe", env: { PATH: `/usr/bin:/bin:${process.env.PATH}` } });
    return files.map(open);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** All that a pipe holds now. */
export function readWaiting(reader: number): Buffer | undefined {
  scratch ??= Buffer.allocUnsafe(LARGEST_PIPE_BYTES);
  // An empty pipe is an error, whose stack would cost more than the read.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    const length = readSync(reader, scratch, 0, scratch.length, null);
    return length > 0 ? Buffer.from(scratch.subarray(0, length)) : undefined;
  } catch {
    return undefined;
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}
