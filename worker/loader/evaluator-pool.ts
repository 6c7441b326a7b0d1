import { availableParallelism } from "node:os";
import { Evaluator } from "./evaluator.ts";

const TURNS = Math.min(availableParallelism(), 4);
/** A job that takes longer gives up its turn and goes on beside the others, so that it holds nobody up. */
const SLOW_MS = 1500;
const MOST_JOBS = TURNS + 6;
/** Kept for urgent jobs, for when a helper that many files share loops. */
const RESERVED_JOBS = 2;
/** Long enough for somebody who is editing to find a child warm. Each holds about 40 MB. */
const IDLE_MS = 30_000;

/** Shares a few warm child processes between many jobs. */
export class EvaluatorPool {
  readonly #projectFolder: string;
  readonly #idle: { evaluator: Evaluator; timer: NodeJS.Timeout }[] = [];
  readonly #waiting: { start: () => void; isUrgent: boolean }[] = [];
  #jobs = 0;
  #slowJobs = 0;

  constructor(projectFolder: string) {
    this.#projectFolder = projectFolder;
  }

  /** An urgent job goes to the head of the queue. */
  async use<T>(job: (evaluator: Evaluator) => Promise<T>, isUrgent: boolean): Promise<T> {
    await new Promise<void>((start) => {
      this.#waiting[isUrgent ? "unshift" : "push"]({ start, isUrgent });
      this.#admit();
    });
    const idle = this.#idle.pop();
    clearTimeout(idle?.timer);
    const evaluator = idle?.evaluator ?? new Evaluator(this.#projectFolder);
    let isSlow = false;
    const slowTimer = setTimeout(() => {
      isSlow = true;
      this.#slowJobs++;
      this.#admit();
    }, SLOW_MS);
    try {
      return await job(evaluator);
    } finally {
      clearTimeout(slowTimer);
      this.#jobs--;
      this.#slowJobs -= Number(isSlow);
      this.#idle.push({ evaluator, timer: setTimeout(() => void this.#retireOldest(), IDLE_MS) });
      this.#admit();
    }
  }

  /** Call it when every job has ended. */
  async close(): Promise<void> {
    while (this.#idle.length > 0) await this.#retireOldest();
  }

  async #retireOldest(): Promise<void> {
    const oldest = this.#idle.shift();
    clearTimeout(oldest?.timer);
    await oldest?.evaluator.close();
  }

  #hasRoom(isUrgent: boolean): boolean {
    return this.#jobs - this.#slowJobs < TURNS && this.#jobs < MOST_JOBS + (isUrgent ? RESERVED_JOBS : 0);
  }

  #admit(): void {
    while (this.#waiting[0] && this.#hasRoom(this.#waiting[0].isUrgent)) {
      this.#jobs++;
      this.#waiting.shift()?.start();
    }
  }
}
