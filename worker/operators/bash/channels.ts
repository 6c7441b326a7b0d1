// The files that connect a runner to bash. They are unlinked before it starts, so a kill leaves nothing on disk.
import { randomUUID } from "node:crypto";
import { closeSync, openSync, unlinkSync, writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { StringDecoder } from "node:string_decoder";
import { makePipes, openPipe, openReader, type Pipe, readWaiting } from "../../sdk/pipes.ts";

export interface Output extends Pipe {
  /** On Linux, a descriptor by which the pipe can be opened again. */
  keeper?: number;
}

/** The keepers of pipes that are empty and have no writer. Making new ones takes a process of its own. */
const spareKeepers: number[] = [];

export function openOutputs(): [Output, Output] {
  const outputs =
    spareKeepers.length >= 2
      ? spareKeepers.splice(-2).map((keeper) => ({ ...openPipe(`/proc/self/fd/${keeper}`), keeper }))
      : makePipes(2, (file) => ({
          ...openPipe(file),
          keeper: process.platform === "linux" ? openReader(file) : undefined,
        }));
  return outputs as [Output, Output];
}

export function openScript(script: string): number {
  const file = path.join(tmpdir(), `millrace-bash-${randomUUID()}`);
  const writer = openSync(file, "wx", 0o600);
  try {
    writeFileSync(writer, script);
    return openSync(file, "r");
  } finally {
    closeSync(writer);
    unlinkSync(file);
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

/** Copies a pipe to the task's log, in whole characters. */
export function forward({ reader: fd, keeper }: Output, watch?: (chunk: Buffer) => void): Forwarding {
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
      // A pipe that some process may still write to is never used again, or its lines would reach another log.
      if (keeper !== undefined && pipe.readableEnded) spareKeepers.push(keeper);
      else if (keeper !== undefined) closeSync(keeper);
      const waiting = !pipe.destroyed && readWaiting(fd);
      if (waiting) take(waiting);
      pipe.destroy();
      const rest = decoder.end();
      if (rest) process.stdout.write(rest);
    },
  };
}
