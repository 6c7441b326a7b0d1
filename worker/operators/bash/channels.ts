// The files that connect a runner to bash. They are unlinked before it starts, so a kill leaves nothing on disk.
import { execFile } from "node:child_process";
import { closeSync, constants, openSync, readSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { StringDecoder } from "node:string_decoder";
import { promisify } from "node:util";

/** The most that Linux lets an unprivileged process make a pipe hold. */
const LARGEST_PIPE_BYTES = 1024 * 1024;

export interface Channels {
  /** For the child: its standard output, its standard error and the script. */
  theirs: [number, number, number];
  ours: [number, number];
}

/** Uses real pipes. Node's own are sockets, on which `echo > /dev/stderr` fails. */
export async function openChannels(script: string): Promise<Channels> {
  const folder = await mkdtemp(path.join(tmpdir(), "millrace-bash-"));
  const [out, err, file] = [path.join(folder, "out"), path.join(folder, "err"), path.join(folder, "script")];
  try {
    await promisify(execFile)("mkfifo", [out, err]);
    await writeFile(file, script);
    const reading = constants.O_RDONLY | constants.O_NONBLOCK;
    return {
      ours: [openSync(out, reading), openSync(err, reading)],
      theirs: [openSync(out, "w"), openSync(err, "w"), openSync(file, "r")],
    };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export function closeAll(descriptors: number[]): void {
  for (const descriptor of descriptors) closeSync(descriptor);
}

export interface Forwarding {
  /** Resolves when no process can write any more. */
  ended: Promise<void>;
  /** Takes what is still in the pipe, and closes it. */
  close(): void;
}

function readRest(fd: number): Buffer {
  const buffer = Buffer.allocUnsafe(LARGEST_PIPE_BYTES);
  try {
    return buffer.subarray(0, readSync(fd, buffer));
  } catch {
    // The pipe is empty, and something still has it open.
    return Buffer.alloc(0);
  }
}

/** Copies a pipe to the task's log, in whole characters. */
export function forward(fd: number, watch?: (chunk: Buffer) => void): Forwarding {
  const decoder = new StringDecoder();
  const pipe = new Socket({ fd, readable: true, writable: false });

  function take(chunk: Buffer): void {
    watch?.(chunk);
    process.stdout.write(decoder.write(chunk));
  }

  pipe.on("data", take);
  return {
    ended: new Promise((resolve) => pipe.once("close", resolve).once("error", () => resolve())),
    close() {
      if (!pipe.destroyed) take(readRest(fd));
      pipe.destroy();
      const rest = decoder.end();
      if (rest) process.stdout.write(rest);
    },
  };
}
