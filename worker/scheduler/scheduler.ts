import path from "node:path";
import type { TaskList } from "graphile-worker";
import { call } from "../../db/client/call.ts";
import { connect, type Db } from "../../db/client/connect.ts";
import { assertMigrated } from "../../db/client/migrator/status.ts";
import type { MonitoringSettings } from "../../db/client/monitoring-settings.ts";
import type { Settings } from "../../db/client/settings.ts";
import { RunnerPool } from "../executor/runner-pool.ts";
import { cachedVersions, codeCacheFolder } from "../executor/versions.ts";
import { startLoader } from "../loader/loader.ts";
import { Lease } from "../processes/lease.ts";
import type { Logger } from "../processes/log.ts";
import { openVault, type Vault, type VaultOptions } from "../secrets/vault.ts";
import { archiveLogs } from "./archive/archiver.ts";
import { callbackJobs } from "./callbacks.ts";
import { countInstances } from "./instance-counts.ts";
import { startJobRunner } from "./job-runner.ts";
import { checkLateness } from "./lateness.ts";
import { tallyMetrics } from "./metrics/tally.ts";
import { planJobs } from "./plan/jobs.ts";
import { repeat } from "./repeat.ts";
import { expireHistory } from "./retention.ts";

const callbackSlots = 8;
const callbackGraceMs = 3000;
const choreMs = 5000;
const retentionMs = 60_000;

export interface SchedulerOptions
  extends
    VaultOptions,
    Omit<Settings, "databaseUrl" | "logLevel" | "dagsFolder">,
    Partial<MonitoringSettings> {
  url: string;
  log: Logger;
  /** Absent: it loads nothing, and works with the DAGs that are stored. */
  dagsFolder?: string;
}

export interface Scheduler {
  stop(): Promise<void>;
}

/** Each is the SQL function of that name. */
function engineJobs(db: Db): TaskList {
  const names = ["wake_tasks", "wake_watchers", "time_out_run", "check_slas"] as const;
  const run = (name: (typeof names)[number]) => async (payload: unknown) => {
    await call(db, name, { payload: JSON.stringify(payload) });
  };
  return Object.fromEntries(names.map((name) => [name, run(name)]));
}

/** Resolves once the DAGs folder has been read. */
export async function startScheduler(options: SchedulerOptions): Promise<Scheduler> {
  const { url, log, dagsFolder, projectFolder, homeFolder } = options;
  const lease = new Lease({ url, log, role: "scheduler", seconds: options.leaseSeconds });
  const db = connect(url, "scheduler", { max: 6, stream: lease.sockets.stream });
  let vault: Vault;
  try {
    await assertMigrated(db);
    vault = await openVault(db, options);
    await lease.acquire();
  } catch (error) {
    await Promise.all([db.destroy(), lease.release()]);
    throw error;
  }

  const stopping = new AbortController();
  const { signal } = stopping;
  const runners = new RunnerPool(options, callbackSlots, 0);
  const versions = cachedVersions(db, homeFolder, () => !signal.aborted);
  const cacheFolder = codeCacheFolder(homeFolder);
  const timed = planJobs({
    db,
    cacheFolder,
    projectFolder,
    signal,
    timeoutSeconds: options.loadTimeoutSeconds,
  });
  // Callbacks have a pool of their own, so that slow ones never delay a timer.
  const jobRunners = [
    { jobs: { ...engineJobs(db), ...timed }, concurrency: 4, pollMs: 250 },
    {
      jobs: callbackJobs({ db, runners, versions, vault, signal }),
      concurrency: callbackSlots,
      pollMs: 1000,
    },
  ].map((pool) => startJobRunner({ url, db, log, lease, ...pool }));
  const chores = [
    repeat("Counting metrics", choreMs, () => tallyMetrics(db, options), { log, signal }),
    repeat("Counting task instances", choreMs, () => countInstances(db, signal), { log, signal }),
    repeat("Checking for late runs", choreMs, () => checkLateness(db), { log, signal }),
    repeat("Archiving logs", choreMs, () => archiveLogs(db, options, signal), { log, signal }),
  ];
  const { retentionDays } = options;
  if (retentionDays !== undefined) {
    const expire = (): Promise<void> => expireHistory(db, retentionDays, signal);
    chores.push(repeat("Deleting old history", retentionMs, expire, { log, signal }));
  }
  let loader: Awaited<ReturnType<typeof startLoader>> | undefined;

  async function shutDown(): Promise<void> {
    stopping.abort();
    const closeRunners = (): Promise<void> =>
      runners.close("The scheduler was stopped while the callback ran");
    const impatience = setTimeout(() => void closeRunners(), callbackGraceMs);
    await Promise.all([loader?.stop(), ...chores, ...jobRunners.map((runner) => runner.stop())]);
    clearTimeout(impatience);
    await Promise.all([closeRunners(), lease.release()]);
    await db.destroy();
  }

  try {
    if (dagsFolder !== undefined) loader = await startLoader({ ...options, db, dagsFolder });
  } catch (error) {
    await shutDown();
    throw error;
  }
  log.info(
    dagsFolder === undefined
      ? "Scheduler started"
      : `Scheduler started, watching ${path.resolve(dagsFolder)}`,
  );

  let stopped: Promise<void> | undefined;
  return { stop: () => (stopped ??= shutDown()) };
}
