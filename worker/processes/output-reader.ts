import { Socket, type SocketConstructorOpts } from "node:net";
import { readWaiting } from "../sdk/pipes.ts";

/** After less than this, the reader rests. Waking for every line would cost more than writing it did. */
const trickleBytes = 4096;
const restMs = 1;

const buffer = Buffer.allocUnsafe(65_536);

/** Reads a child's output from a pipe, and keeps none of it back. */
export class OutputReader {
  readonly #fd: number;
  readonly #socket: Socket;
  readonly #onOutput: (chunk: Buffer) => void;
  #rest: NodeJS.Timeout | undefined;
  #isHeld = false;

  constructor(fd: number, onOutput: (chunk: Buffer) => void) {
    this.#fd = fd;
    this.#onOutput = onOutput;
    const onread = { buffer, callback: (length: number) => this.#take(length) };
    this.#socket = new Socket({ fd, readable: true, writable: false, onread } as SocketConstructorOpts);
    this.#socket.on("error", () => undefined);
  }

  /** Passes on all that has been written so far, even while it is held. */
  catchUp(): void {
    const chunk = !this.#socket.destroyed && readWaiting(this.#fd);
    if (chunk) this.#onOutput(chunk);
  }

  hold(isHeld: boolean): void {
    this.#isHeld = isHeld;
    if (isHeld) this.#socket.pause();
    else this.#socket.resume();
  }

  close(): void {
    this.catchUp();
    clearTimeout(this.#rest);
    this.#socket.destroy();
  }

  /** Returns whether to go on reading. */
  #take(length: number): boolean {
    this.#onOutput(Buffer.from(buffer.subarray(0, length)));
    if (length >= trickleBytes) return true;
    clearTimeout(this.#rest);
    this.#rest = setTimeout(() => this.hold(this.#isHeld), restMs);
    return false;
  }
}
