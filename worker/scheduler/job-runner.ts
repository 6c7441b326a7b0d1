import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Logger as JobLogger, run, type TaskList, type WorkerEvents } from "graphile-worker";
import { call } from "../../db/client/call.ts";
import { createPool, type Db } from "../../db/client/connect.ts";
import { describeError } from "../../db/client/errors.ts";
import { jobSchema } from "../../db/client/migrator/migrate.ts";
import { Alarm } from "../processes/alarm.ts";
import type { Lease } from "../processes/lease.ts";
import type { Logger } from "../processes/log.ts";
import { shieldJobPool } from "./job-pool.ts";

const restartDelayMs = 500;

export interface JobRunnerOptions {
  url: string;
  db: Db;
  log: Logger;
  lease: Lease;
  jobs: TaskList;
  concurrency: number;
  /** How late a job that was added for a later time may start. One that is due at once is announced. */
  pollMs: number;
}

export interface JobRunner {
  stop(): Promise<void>;
}

/**
 * Runs graphile-worker, and starts it afresh after any connection error. A lost reply may have locked a job that
 * nobody is running, and only unlocking the whole pool's jobs frees it.
 */
export function startJobRunner(options: JobRunnerOptions): JobRunner {
  const { url, db, log, lease, jobs, concurrency, pollMs } = options;
  const pause = new Alarm();
  const pools = new Set<Promise<void>>();
  let interruption = Promise.withResolvers<void>();
  let isStopped = false;

  const note = (error: unknown): void =>
    log.debug(`Background jobs are interrupted: ${describeError(error)}`);

  /** Once the process is stopping, the end of its lease does it. */
  async function unlock(id: string, uncover: () => void): Promise<void> {
    while (!isStopped) {
      if (await call(db, "unlock_jobs", { job_pools: [id] }).then(() => true, note)) return uncover();
      await sleep(restartDelayMs);
    }
  }

  /** Ends once it is interrupted, the jobs that it had started have ended, and the rest are unlocked. */
  async function runPool({ promise, resolve }: PromiseWithResolvers<void>): Promise<void> {
    let covered: Parameters<typeof unlock> | undefined;
    const pgPool = createPool(url, "jobs", { max: 3, query_timeout: 30_000, stream: lease.sockets.stream });
    pgPool.on("connect", (client) => client.on("error", () => resolve()));
    shieldJobPool(pgPool, resolve);
    const events: WorkerEvents = new EventEmitter();
    events.on("pool:create", ({ workerPool: { id } }) => (covered = [id, lease.coverJobPool(id)]));
    for (const name of ["worker:getJob:error", "worker:fatalError", "pool:fatalError"] as const) {
      events.on(name, () => resolve());
    }
    events.on("job:error", ({ job, error }) =>
      log.warn(`Job ${job.task_identifier} failed: ${describeError(error)}`),
    );

    try {
      const runner = await run({
        pgPool,
        events,
        taskList: jobs,
        parsedCronItems: [],
        noHandleSignals: true,
        logger: new JobLogger(() => (_level, message) => log.trace(message)),
        preset: {
          worker: {
            schema: jobSchema,
            concurrentJobs: concurrency,
            pollInterval: pollMs,
            gracefulShutdownAbortTimeout: 0,
            // One poll then serves all of the pool's slots.
            localQueue: { size: concurrency },
          },
        },
      });
      await Promise.race([promise, runner.promise]).finally(() => runner.stop().catch(() => undefined));
    } finally {
      resolve();
      await pgPool.end();
      if (covered) await unlock(...covered);
    }
  }

  // The next pool doesn't wait for the last one's jobs, of which a callback may take minutes.
  const running = (async () => {
    while (!isStopped) {
      interruption = Promise.withResolvers();
      const pool: Promise<void> = runPool(interruption)
        .catch(note)
        .finally(() => pools.delete(pool));
      pools.add(pool);
      await interruption.promise;
      await pause.sleep(restartDelayMs);
    }
    await Promise.all(pools);
  })();

  return {
    async stop() {
      isStopped = true;
      interruption.resolve();
      pause.ring();
      await running;
    },
  };
}
