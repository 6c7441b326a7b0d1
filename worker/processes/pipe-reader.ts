import { Socket } from "node:net";
import { readWaiting } from "../sdk/pipes.ts";

const trickleBytes = 4096;

/** Reads a descriptor that doesn't block, with none of a stream's costs, and keeps nothing back. */
export class PipeReader {
  readonly #fd: number;
  readonly #socket: Socket;
  readonly #onBytes: (bytes: Buffer) => void;
  readonly #restMs: number;
  readonly #buffer = Buffer.allocUnsafe(65_536);
  #rest: NodeJS.Timeout | undefined;
  #isHeld = false;

  /**
   * `onBytes` must copy what it keeps. The reader stops for `restMs` after it has found little, where waking for
   * every line would cost more than writing it did.
   */
  constructor(fd: number, onBytes: (bytes: Buffer) => void, restMs = 0) {
    this.#fd = fd;
    this.#onBytes = onBytes;
    this.#restMs = restMs;
    const onread = { buffer: this.#buffer, callback: (length: number) => this.#take(length) };
    this.#socket = new Socket({ fd, readable: true, writable: false, onread });
    this.#socket.on("error", () => undefined);
  }

  /** Passes on all that has been written so far, even while it is held. */
  catchUp(): void {
    const bytes = !this.#socket.destroyed && readWaiting(this.#fd);
    if (bytes) this.#onBytes(bytes);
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
    this.#onBytes(this.#buffer.subarray(0, length));
    if (this.#restMs === 0 || length >= trickleBytes) return true;
    clearTimeout(this.#rest);
    this.#rest = setTimeout(() => this.hold(this.#isHeld), this.#restMs);
    return false;
  }
}
