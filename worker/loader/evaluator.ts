import { type GuardedChild, spawnGuarded } from "../processes/spawn-guarded.ts";
import type { Reply, Request } from "./child.ts";
import { LoadError } from "./problem.ts";

const KEPT_OUTPUT_CHARACTERS = 1000;
const STARTUP_SECONDS = 60;

type Event = { message: unknown } | { ended: string };

/** Owns one child process (child.ts) at a time, and replaces it when it has ended or is spent. */
export class Evaluator {
  readonly #projectFolder: string;
  #child: GuardedChild | undefined;
  #hasEnded: Promise<void> = Promise.resolve();
  #onEvent: (event: Event) => void = () => undefined;
  #output = "";

  constructor(projectFolder: string) {
    this.#projectFolder = projectFolder;
  }

  /** One at a time. Throws a LoadError when the author's code throws, exits or runs out of time. */
  async run(request: Request, timeoutSeconds: number, signal?: AbortSignal): Promise<unknown> {
    signal?.throwIfAborted();
    const wasUsed = this.#child !== undefined;
    if (!wasUsed) await this.#start(signal);
    this.#output = "";
    this.#child?.send(request);
    const event = await this.#nextEvent(timeoutSeconds, signal);
    if (!event) {
      throw new LoadError({
        message:
          `It did not finish within ${timeoutSeconds} s. Look for an endless loop, move slow work into a task, ` +
          "or raise MILLRACE_LOAD_TIMEOUT_SECONDS.",
      });
    }
    if ("ended" in event) {
      // Something that an earlier file left behind may have been the cause.
      if (wasUsed) return this.run(request, timeoutSeconds, signal);
      const output = this.#output.trim() && `\nIts last output:\n${this.#output.trim()}`;
      throw new LoadError({ message: `Its process ${event.ended} before the file had loaded.${output}` });
    }
    const reply = event.message as Reply;
    if (reply.isSpent) await this.close();
    if ("problem" in reply) throw new LoadError(reply.problem);
    return reply.result;
  }

  async close(): Promise<void> {
    this.#child?.kill();
    await this.#hasEnded;
  }

  async #start(signal: AbortSignal | undefined): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#hasEnded = promise;
    this.#child = spawnGuarded(new URL("child.ts", import.meta.url), {
      cwd: this.#projectFolder,
      onMessage: (message) => this.#onEvent({ message }),
      onOutput: (chunk) => (this.#output = (this.#output + chunk.toString()).slice(-KEPT_OUTPUT_CHARACTERS)),
      onEnd: (ended) => {
        this.#child = undefined;
        this.#onEvent({ ended });
        resolve();
      },
    });
    const event = (await this.#nextEvent(STARTUP_SECONDS, signal)) ?? { ended: "did not start in time" };
    if ("ended" in event) throw new Error(`The process that loads DAG files ${event.ended}. ${this.#output}`);
  }

  /** Undefined when time ran out. The child is then gone, as it is after an abort. */
  async #nextEvent(seconds: number, signal: AbortSignal | undefined): Promise<Event | undefined> {
    const { promise, resolve } = Promise.withResolvers<Event | undefined>();
    const giveUp = (): void => resolve(undefined);
    const timer = setTimeout(giveUp, signal?.aborted ? 0 : seconds * 1000);
    signal?.addEventListener("abort", giveUp);
    this.#onEvent = resolve;
    const event = await promise;
    clearTimeout(timer);
    signal?.removeEventListener("abort", giveUp);
    if (!event) await this.close();
    signal?.throwIfAborted();
    return event;
  }
}
