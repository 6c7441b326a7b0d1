import { Writable } from "node:stream";
import { writeFully } from "../processes/channel.ts";

/**
 * Makes stdout and stderr blocking. Node's own would queue writes in memory, to be lost when a task exits and
 * held back while it spins, and would let one attempt's lines slip into the next one's log.
 */
export function makeOutputSynchronous(): void {
  for (const [name, fd] of Object.entries({ stdout: 1, stderr: 2 })) {
    const stream = new Writable({
      highWaterMark: Number.MAX_SAFE_INTEGER,
      decodeStrings: false,
      write(chunk: Buffer | string, encoding, done) {
        writeFully(
          fd,
          typeof chunk === "string" && encoding !== "utf8" ? Buffer.from(chunk, encoding) : chunk,
        );
        done();
      },
    });
    // With a descriptor it can be handed to a child, and like the real one it can't be closed.
    Object.assign(stream, { fd, _isStdio: true, end: () => stream });
    Object.defineProperty(process, name, { value: stream, configurable: true, enumerable: true });
  }
}
