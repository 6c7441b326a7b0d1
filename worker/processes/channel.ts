import { writeSync } from "node:fs";
import type { Readable } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import { PipeReader } from "./pipe-reader.ts";

/** Messages are lines of JSON. The child reads them on one descriptor and writes them on another. */
export const toChildFd = 3;
const fromChildFd = 4;

function parseMessage(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** Returns what takes the bytes. It stops for good at anything else, which users' code may have written. */
export function messageParser(
  onMessage: (message: unknown) => void,
  onNonsense: () => void,
): (bytes: Buffer) => void {
  const decoder = new StringDecoder();
  let unfinished = "";
  let hasStopped = false;
  return (bytes) => {
    if (hasStopped) return;
    const lines = decoder.write(bytes).split("\n");
    lines[0] = unfinished + (lines[0] ?? "");
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      const message = parseMessage(line);
      hasStopped = !message;
      if (hasStopped) return onNonsense();
      onMessage(message);
    }
  };
}

/** What is not a message ends the stream with an error. */
export function readMessages(stream: Readable, onMessage: (message: unknown) => void): void {
  stream.on(
    "data",
    messageParser(onMessage, () => stream.destroy(new Error("Not a message"))),
  );
}

/** Blocks until all is written, so nothing is lost if the process then exits, crashes or spins. */
export function writeFully(fd: number, data: string | Uint8Array): void {
  let rest = data;
  while (rest.length > 0) {
    try {
      const written = writeSync(fd, rest as string);
      if (written === Buffer.byteLength(rest)) return;
      rest = (typeof rest === "string" ? Buffer.from(rest) : rest).subarray(written);
    } catch (error) {
      // A child that shares the descriptor, Node for one, may have made it non-blocking.
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** The child's end of spawnGuarded's channel. Returns the function that sends. */
export function connectToParent(onMessage: (message: unknown) => void): (message: unknown) => void {
  new PipeReader(
    toChildFd,
    messageParser(onMessage, () => process.exit(1)),
  );
  return (message) => {
    writeFully(fromChildFd, `${JSON.stringify(message)}\n`);
  };
}
