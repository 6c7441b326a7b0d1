import { setTimeout as sleep } from "node:timers/promises";
import type pg from "pg";
import { call } from "../../db/client/call.ts";
import { describeError, isTransient } from "../../db/client/errors.ts";
import { Alarm } from "../processes/alarm.ts";
import type { Lease } from "../processes/lease.ts";
import type { Logger } from "../processes/log.ts";
import { type AttemptContext, type RunningAttempt, startAttempt, storableError } from "./attempt.ts";
import { type Claim, exchange, type Reply, type Session } from "./exchange.ts";
import { isResult, Outbox, type Report } from "./outbox.ts";
import { abortGraceMs } from "./runner.ts";

/** Backs up NOTIFY, which is only a hint. */
const pollIntervalMs = 1000;
const retryDelayMs = 200;
const longestGatherMs = 10;

export interface ClaimLoopOptions extends Omit<AttemptContext, "report"> {
  pool: pg.Pool;
  lease: Lease;
  log: Logger;
  slots: number;
  /** How many claims wait for a runner. */
  backlog(): number;
  onClaimed(count: number): void;
}

/** Exchanges results for new work, one call at a time, so that whatever ends meanwhile forms the next batch. */
export class ClaimLoop {
  readonly #options: ClaimLoopOptions;
  readonly #context: AttemptContext;
  readonly #outbox = new Outbox();
  readonly #alarm = new Alarm();
  #endGathering: (() => void) | undefined;
  readonly #running = new Map<number, RunningAttempt>();
  /** Attempts that have ended but are not recorded yet. */
  readonly #unrecorded = new Set<number>();
  #session: Session | undefined;
  /** How many reports to send singly, to find one that the database refuses. */
  #suspects = 0;
  /** Halved when the database refuses a call that claims, and then raised again step by step. */
  #mostClaims: number;
  #fruitlessCalls = 0;
  #lastProblem = "";
  #phase: "working" | "draining" | "abandoned" = "working";

  constructor(options: ClaimLoopOptions) {
    this.#options = options;
    this.#mostClaims = options.slots;
    this.#context = { ...options, report: (report) => this.#report(report) };
  }

  /** How many tasks it would start now. */
  get freeSlots(): number {
    return this.#mayStartTasks ? this.#options.slots - this.#running.size : 0;
  }

  /** Claims made under a lease that was lost are someone else's by now, even if a new one is held. */
  get #mayStartTasks(): boolean {
    const { lease } = this.#options;
    return this.#phase === "working" && lease.isHeld && this.#session?.workerKey === lease.processKey;
  }

  /** A failed call may have made claims that it never saw. While its lease lasts, it can still give them back. */
  get #mayHoldAttempts(): boolean {
    return this.#running.size + this.#unrecorded.size > 0 || (!this.#session && this.#options.lease.isHeld);
  }

  /** A call costs as much as twenty results, and none is urgent while the runners have more to do than it would replace. */
  get #mayGather(): boolean {
    return this.#options.backlog() > this.#unrecorded.size;
  }

  wake(): void {
    this.#alarm.ring();
  }

  /** Claims no more. `run` returns once all that it holds is recorded. */
  drain(): void {
    if (this.#phase === "working") this.#phase = "draining";
    this.wake();
  }

  /** Has `run` return without recording the rest, which the sweep then finds. */
  abandon(): void {
    this.#phase = "abandoned";
    this.wake();
  }

  stopAttempts(reason: string, graceMs: number): void {
    for (const attempt of [...this.#running.values()]) attempt.stop(reason, graceMs);
  }

  async run(): Promise<void> {
    while (this.#phase === "working" || (this.#phase === "draining" && this.#mayHoldAttempts)) {
      try {
        const delayMs = Math.min(await this.#exchangeOnce(), this.#outbox.msUntilDue());
        this.#lastProblem = "";
        if (delayMs > 0) await this.#alarm.sleep(delayMs);
        if (this.#mayGather) await this.#gather();
      } catch (error) {
        this.#session = undefined;
        const problem = describeError(error);
        if (problem !== this.#lastProblem) this.#options.log.warn(`Could not exchange work: ${problem}`);
        this.#lastProblem = problem;
        await sleep(retryDelayMs);
      }
    }
  }

  async #gather(): Promise<void> {
    const alarm = new Alarm();
    this.#endGathering = () => alarm.ring();
    await alarm.sleep(longestGatherMs);
    this.#endGathering = undefined;
  }

  #report(report: Report): void {
    if (isResult(report)) {
      this.#running.delete(report.token);
      this.#unrecorded.add(report.token);
    }
    this.#outbox.add(report);
    if (!this.#mayGather) this.#endGathering?.();
    this.wake();
  }

  #giveBack({ token, runKey }: Pick<Claim, "token" | "runKey">): void {
    this.#report({ token, runKey, outcome: { state: "unstarted" }, postponements: 0 });
  }

  /** After a failed call nobody knows whether it committed. Reports can safely go twice, but its claims are unseen. */
  async #reconcile(): Promise<Session> {
    const workerKey = this.#options.lease.processKey;
    const { epoch, held } = await call(this.#options.db, "reconcile_worker", { worker_key: workerKey });
    if (epoch === null) {
      this.stopAttempts("The worker was declared lost", 0);
      throw new Error("This worker was declared lost");
    }
    for (const claim of held as Claim[]) {
      if (!this.#running.has(claim.token) && !this.#unrecorded.has(claim.token)) this.#giveBack(claim);
    }
    return { workerKey, epoch, laneCursor: null };
  }

  /** Returns how long to wait for news before the next one. */
  async #exchangeOnce(): Promise<number> {
    const { pool } = this.#options;
    const session = (this.#session ??= await this.#reconcile());
    const reports = this.#outbox.take(this.#suspects > 0 ? 1 : Infinity);
    this.#suspects = Math.max(0, this.#suspects - 1);
    // Claiming while reports pile up would let memory grow without bound.
    const room = this.#outbox.msUntilDue() > 0 ? this.freeSlots : 0;
    const wanted = Math.min(room, this.#mostClaims);
    let reply: Reply;
    try {
      reply = await exchange(pool, session, reports, wanted);
    } catch (error) {
      this.#outbox.putBack(reports);
      if (isTransient(error) || (reports.length === 0 && wanted <= 1)) throw error;
      // The claims may be too large, or at fault, so only a call that makes none can blame a report.
      if (wanted > 0) {
        this.#mostClaims = Math.floor(wanted / 2);
        return 0;
      }
      // If an empty exchange fails too, the reports are not to blame.
      await exchange(pool, session, [], 0);
      this.#blame(reports, error);
      return 0;
    }

    this.#accept(reports, reply);
    this.#mostClaims = Math.min(this.#options.slots, 1 + Math.floor(this.#mostClaims * 1.1));
    if (wanted < room && reply.claims.length === wanted) return 0;
    const wasFruitless = reply.claims.length === 0 && !reply.madeWay;
    this.#fruitlessCalls = reply.callAgain && wasFruitless ? this.#fruitlessCalls + 1 : 0;
    const backoffMs = reply.callAgain ? Math.floor(1.5 ** this.#fruitlessCalls) - 1 : Infinity;
    return Math.min(pollIntervalMs, backoffMs, Math.ceil(reply.wakeInMs ?? Infinity));
  }

  #accept(reports: Report[], { busyRuns, revoked, claims }: Reply): void {
    for (const result of reports.filter(isResult)) {
      if (busyRuns.has(result.runKey)) this.#outbox.postpone(result);
      else this.#unrecorded.delete(result.token);
    }
    for (const token of revoked) {
      this.#running.get(token)?.stop("The task was cleared, marked or cancelled while it ran", abortGraceMs);
    }
    for (const claim of claims) {
      if (this.#mayStartTasks) {
        this.#running.set(claim.token, startAttempt(claim, this.#context));
      } else {
        this.#giveBack(claim);
      }
    }
    this.#options.onClaimed(claims.length);
  }

  /** A report that the database refuses fails its own task, never the batch. */
  #blame(reports: Report[], error: unknown): void {
    if (reports.length > 1) {
      this.#suspects = reports.length;
      return;
    }
    const [report] = this.#outbox.take(1);
    const problem = storableError(`The database refused this task's result: ${describeError(error)}`);
    this.#options.log.error(problem);
    if (!report || !isResult(report)) return;
    // Even the plain failure was refused: keep it, and try again later.
    if (report.outcome.state === "failed") return this.#outbox.postpone(report);
    this.#outbox.putBack([{ ...report, outcome: { state: "failed", error: problem, mayRetry: true } }]);
  }
}
