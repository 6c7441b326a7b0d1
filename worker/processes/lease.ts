import { hostname } from "node:os";
import { call } from "../../db/client/call.ts";
import { connect, type Db } from "../../db/client/connect.ts";
import { describeError } from "../../db/client/errors.ts";
import { assertOwnSessions } from "../../db/client/pooler.ts";
import { Alarm } from "./alarm.ts";
import type { Logger } from "./log.ts";
import { Sockets } from "./sockets.ts";

/** Renewal is every tenth of the lease, so this outlasts an outage of 80% and still ends before the lease does. */
const trustedShare = 0.96;

export interface LeaseOptions {
  url: string;
  log: Logger;
  role: "worker" | "scheduler";
  seconds: number;
  slots?: number;
  queues?: string[];
  executors?: string[];
  /** Others may take over this process's work from now on, so it must stop at once. */
  onLapse?(): void;
  onRegained?(): void;
  /** Someone has called `drain_worker`. Every renewal from then on says so. */
  onDrain?(): void;
}

/** A process's row in the database, kept alive on a connection of its own. It also sweeps up after lost processes. */
export class Lease {
  /** Changes if the process was declared lost, and has registered again. */
  processKey = 0;
  /** For the process's other connections. After an outage those from before it are cut, as they may be silent. */
  readonly sockets = new Sockets();
  readonly #options: LeaseOptions;
  #db: Db;
  readonly #sweepDb: Db;
  readonly #alarm = new Alarm();
  readonly #jobPools = new Set<string>();
  #trustedUntil = 0;
  #lapseTimer: NodeJS.Timeout | undefined;
  #sweep: Promise<unknown> | undefined;
  #renewing: Promise<void> | undefined;
  #isReleased = false;

  constructor(options: LeaseOptions) {
    this.#options = options;
    this.#db = this.#connect();
    this.#sweepDb = connect(options.url, "sweep", { max: 1, stream: this.sockets.stream });
  }

  get isHeld(): boolean {
    return performance.now() < this.#trustedUntil;
  }

  /** How long its work may go on if no renewal succeeds. */
  get msLeft(): number {
    return Math.max(0, this.#trustedUntil - performance.now());
  }

  async acquire(): Promise<void> {
    await assertOwnSessions(this.#options.url);
    await this.#register();
    this.#renewing = this.#keepRenewing();
  }

  /** Has this graphile-worker pool's jobs unlocked if the process is lost. Returns the function that ends that. */
  coverJobPool(id: string): () => void {
    this.#jobPools.add(id);
    this.#alarm.ring();
    return () => this.#jobPools.delete(id);
  }

  renewNow(): void {
    this.#alarm.ring();
  }

  async release(): Promise<void> {
    this.#isReleased = true;
    this.#alarm.ring();
    await this.#renewing;
    clearTimeout(this.#lapseTimer);
    await this.#sweep;
    // If this fails, the lease runs out instead.
    await call(this.#db, "end_process", { process_key: this.processKey, state: "stopped" }).catch(
      () => undefined,
    );
    await Promise.all([this.#db.destroy(), this.#sweepDb.destroy()]);
  }

  #connect(): Db {
    const { url, seconds } = this.#options;
    return connect(url, "lease", {
      max: 1,
      idleTimeoutMillis: 0,
      query_timeout: Math.max(1000, seconds * 200),
      // A try that began during a silent outage must not use up what is left of the lease.
      ...(this.isHeld && { connectionTimeoutMillis: Math.max(1000, seconds * 30) }),
    });
  }

  async #register(): Promise<void> {
    const { role, seconds, slots, queues, executors } = this.#options;
    const sentAt = performance.now();
    const identity = { role, hostname: hostname(), pid: process.pid, lease_seconds: seconds, slots, queues };
    this.processKey = await call(this.#db, "register_process", { ...identity, executors });
    this.#trustFrom(sentAt);
  }

  /** Counts from when the renewal was sent, on this process's steady clock, so no wall clock matters. */
  #trustFrom(sentAt: number): void {
    const wasHeld = this.isHeld;
    this.#trustedUntil = sentAt + this.#options.seconds * 1000 * trustedShare;
    clearTimeout(this.#lapseTimer);
    this.#lapseTimer = setTimeout(() => this.#lapse(), this.#trustedUntil - performance.now());
    if (!wasHeld) this.#options.onRegained?.();
  }

  #lapse(): void {
    this.#trustedUntil = 0;
    this.#options.onLapse?.();
  }

  /** Returns how long to wait before the next renewal. */
  async #renew(wasCutOff: boolean): Promise<number> {
    const tickMs = this.#options.seconds * 100;
    const sentAt = performance.now();
    const renewal = await call(this.#db, "renew_lease", {
      process_key: this.processKey,
      was_cut_off: wasCutOff,
      job_pools: [...this.#jobPools],
    });
    if (renewal.must_drain) this.#options.onDrain?.();
    if (!renewal.is_alive) {
      this.#options.log.warn(`This ${this.#options.role} was declared lost, and is registering again`);
      this.#lapse();
      await this.#register();
      return 0;
    }
    this.#trustFrom(sentAt);

    const sweepInMs = renewal.sweep_in_ms ?? Infinity;
    if (sweepInMs > 0) return Math.min(tickMs, sweepInMs + 1);
    this.#sweep ??= call(this.#sweepDb, "sweep_leases", { sweeper_key: this.processKey })
      .catch((error: unknown) => this.#options.log.warn(`Could not sweep leases: ${describeError(error)}`))
      .finally(() => (this.#sweep = undefined));
    return Math.min(tickMs, 1000);
  }

  async #keepRenewing(): Promise<void> {
    let cutOffAt: number | undefined;
    while (!this.#isReleased) {
      let delayMs = Math.min(500, this.#options.seconds * 20);
      try {
        delayMs = await this.#renew(cutOffAt !== undefined);
        if (cutOffAt !== undefined) {
          this.#options.log.info("The database is back");
          this.sockets.cut(cutOffAt);
        }
        cutOffAt = undefined;
      } catch (error) {
        if (cutOffAt === undefined)
          this.#options.log.warn(`Lost the database, and will keep trying: ${describeError(error)}`);
        cutOffAt = performance.now();
        // A connection that timed out goes back to the pool, though it may be dead.
        void this.#db.destroy();
        this.#db = this.#connect();
      }
      await this.#alarm.sleep(delayMs);
    }
  }
}
