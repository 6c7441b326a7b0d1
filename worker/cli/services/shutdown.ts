import type { Logger } from "../../processes/log.ts";
import { exitForSignal, onStopSignal, type StopSignal } from "../terminal/signals.ts";
import type { RunningPart } from "./parts.ts";

const INTERRUPT_GRACE_MS = 10_000;
/** After a second signal, how long the parts have to record what they stopped. */
const LAST_WORDS_MS = 15_000;

/** Turns signals into an orderly end. SIGTERM waits for running tasks, Ctrl-C briefly, and a second signal not at all. */
export class Shutdown {
  readonly #request = Promise.withResolvers<void>();
  readonly requested = this.#request.promise;
  isRequested = false;
  #graceMs: number | undefined;
  #stopping: RunningPart | undefined;

  constructor(log: Logger) {
    onStopSignal((signal) => this.#onSignal(signal, log));
  }

  request(graceMs: number | undefined): void {
    this.isRequested = true;
    this.#graceMs = graceMs;
    this.#request.resolve();
    // A failure is reported by the first call, which `stop` is waiting for.
    this.#stopping?.stop(graceMs).catch(() => undefined);
  }

  async stop(part: RunningPart): Promise<void> {
    this.#stopping = part;
    await part.stop(this.#graceMs);
  }

  #onSignal(signal: StopSignal, log: Logger): void {
    if (this.isRequested) {
      log.warn("Stopping now");
      setTimeout(() => exitForSignal(signal), LAST_WORDS_MS).unref();
      this.request(0);
    } else if (signal === "SIGTERM") {
      log.info("Stopping once running tasks have ended. A second signal stops them now");
      this.request(undefined);
    } else {
      log.info(
        `Stopping. Running tasks have ${INTERRUPT_GRACE_MS / 1000} s to end; Ctrl-C again stops them now`,
      );
      this.request(INTERRUPT_GRACE_MS);
    }
  }
}
