/** What has to be undone, last first. */
export class CleanUps {
  readonly #steps: (() => Promise<unknown>)[] = [];
  #running: Promise<void> | undefined;

  get hasBegun(): boolean {
    return this.#running !== undefined;
  }

  push(step: () => Promise<unknown>): void {
    this.#steps.push(step);
    // After an interrupt, whatever was still starting must not be left behind.
    if (this.#running) this.#running = this.#running.then(() => this.#takeSteps());
  }

  /** A list that can be run early, and otherwise runs with this one. */
  nested(): CleanUps {
    const inner = new CleanUps();
    this.push(() => inner.run());
    return inner;
  }

  /** Takes every step, even after one that fails. */
  run(): Promise<void> {
    return (this.#running ??= this.#takeSteps());
  }

  async #takeSteps(): Promise<void> {
    for (let step = this.#steps.pop(); step; step = this.#steps.pop())
      await step().catch((error: unknown) => console.error("Cleaning up failed:", error));
  }
}
