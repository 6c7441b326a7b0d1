import { listen, type Listener } from "../../../../db/client/listen.ts";

/** Gets a run's number, or "" when some may have been missed. */
type Receiver = (runNumber: string) => void;

/** Shares one connection to the channel millrace_runs, open only while someone receives. */
export class RunNotices {
  readonly #url: string;
  readonly #receivers = new Set<Receiver>();
  #listener: Listener | undefined;
  #hasConnected = false;

  constructor(url: string) {
    this.#url = url;
  }

  /** The receiver gets "" as soon as nothing more can be missed. */
  add(receiver: Receiver): void {
    this.#receivers.add(receiver);
    if (this.#hasConnected) receiver("");
    this.#listener ??= listen(this.#url, "millrace_runs", (payload) => {
      // Whoever can connect to the database can send anything on a channel.
      if (!/^\d{0,18}$/.test(payload)) return;
      this.#hasConnected = this.#listener !== undefined;
      for (const each of this.#receivers) each(payload);
    });
  }

  async remove(receiver: Receiver): Promise<void> {
    this.#receivers.delete(receiver);
    if (this.#receivers.size === 0) await this.stop();
  }

  async stop(): Promise<void> {
    const listener = this.#listener;
    this.#listener = undefined;
    this.#hasConnected = false;
    await listener?.stop();
  }
}
