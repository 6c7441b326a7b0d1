// The line between a worker and a pod. It outlives the connections that carry it, and loses or repeats nothing.
import type { Readable } from "node:stream";
import { readMessages } from "../../processes/channel.ts";
import type { FromRunner, RunnerSettings, ToRunner } from "../../runner/protocol.ts";

/** Bytes are in base64. */
export type ToPod =
  | { type: "code"; filename: string; content: string }
  | { type: "file"; path: string; content: string; isExecutable: boolean }
  | { type: "launch"; settings: Omit<RunnerSettings, "projectFolder">; environment: NodeJS.ProcessEnv }
  | { type: "message"; message: ToRunner }
  | { type: "kill" };

export type FromPod =
  | { type: "message"; message: FromRunner }
  | { type: "output"; bytes: string }
  /** The runner is gone with all its processes. `cause` is set if the pod's side ended it. */
  | { type: "end"; how: string; cause?: "signal" | "lease" };

/** `leaseMs` has no number and is never sent again, since an old one would grant too much. */
type Packet<Frame> = { number: number; frame: Frame } | { received: number } | { leaseMs?: number };

export interface LinkEvents<Frame> {
  onFrame(frame: Frame): void;
  onLease?(ms: number): void;
  /** The other side has confirmed some frames. */
  onProgress?(): void;
}

export class Link<Out, In> {
  /** The length of what the other side has not confirmed yet. */
  backlog = 0;
  readonly #events: LinkEvents<In>;
  readonly #unconfirmed = new Map<number, string>();
  #sent = 0;
  #received = 0;
  #write: ((line: string) => void) | undefined;
  #isConfirming = false;

  constructor(events: LinkEvents<In>) {
    this.#events = events;
  }

  /** Goes on over a new connection, starting with whatever the last one may have lost. */
  attach(input: Readable, write: (line: string) => void): void {
    this.#write = write;
    readMessages(input, (packet) => this.#receive(packet as Packet<In>));
    for (const line of this.#unconfirmed.values()) write(line);
  }

  send(frame: Out): void {
    const line = `${JSON.stringify({ number: ++this.#sent, frame })}\n`;
    this.#unconfirmed.set(this.#sent, line);
    this.backlog += line.length;
    this.#write?.(line);
  }

  /** The other side answers this too, which shows that the connection is alive. */
  beat(leaseMs: number | undefined): void {
    this.#write?.(`${JSON.stringify({ leaseMs })}\n`);
  }

  #receive(packet: Packet<In>): void {
    if ("received" in packet) return this.#forgetUpTo(packet.received);
    this.#confirmSoon();
    if (!("frame" in packet)) {
      if (packet.leaseMs !== undefined) this.#events.onLease?.(packet.leaseMs);
      return;
    }
    if (packet.number !== this.#received + 1) return;
    this.#received++;
    this.#events.onFrame(packet.frame);
  }

  #confirmSoon(): void {
    if (this.#isConfirming) return;
    this.#isConfirming = true;
    setImmediate(() => {
      this.#isConfirming = false;
      this.#write?.(`${JSON.stringify({ received: this.#received })}\n`);
    });
  }

  #forgetUpTo(last: number): void {
    for (const [number, line] of this.#unconfirmed) {
      if (number > last) break;
      this.#unconfirmed.delete(number);
      this.backlog -= line.length;
    }
    this.#events.onProgress?.();
  }
}
