import { connect, createPool } from "../../db/client/connect.ts";
import { listen } from "../../db/client/listen.ts";
import { assertMigrated } from "../../db/client/migrator/status.ts";
import type { Settings } from "../../db/client/settings.ts";
import { Lease } from "../processes/lease.ts";
import type { Logger } from "../processes/log.ts";
import type { Executor } from "../sdk/options.ts";
import { openVault, type Vault, type VaultOptions } from "../secrets/vault.ts";
import { lapseReason } from "./attempt.ts";
import { ClaimLoop } from "./claim-loop.ts";
import type { KubernetesSettings, Pods } from "./kubernetes/pods.ts";
import { RunnerPool } from "./runner-pool.ts";
import { abortGraceMs } from "./runner.ts";
import { vacuumAsClaimsGo } from "./vacuum.ts";
import { cachedVersions } from "./versions.ts";

const defaultSlots = 16;

/** Longer than the largest expansion takes. Past it the exchange is taken to be stuck, and is ended. */
const exchangeTimeoutMs = 180_000;
const lastReportMs = 5000;

export interface WorkerOptions
  extends VaultOptions, Pick<Settings, "projectFolder" | "homeFolder" | "leaseSeconds" | "baseUrl"> {
  url: string;
  log: Logger;
  slots?: number;
  /** Absent: every queue. */
  queues?: string[];
  /** Whose tasks it takes. Default: local. */
  executors?: Executor[];
  /** Absent, as in tests of DAGs, the tasks of the Kubernetes executor run in this worker's own runners. */
  kubernetes?: KubernetesSettings;
}

export interface Worker {
  /** Resolves when `drain_worker` is called for it. It then stops by itself, as `stop()` would have it. */
  drainRequested: Promise<void>;
  /** Claims no more, and ends once its tasks have. After `graceMs` it kills them. Call it again to shorten that. */
  stop(graceMs?: number): Promise<void>;
}

export async function startWorker(options: WorkerOptions): Promise<Worker> {
  const { url, log, queues, executors, slots = defaultSlots } = options;
  let loop: ClaimLoop | undefined = undefined;
  let isUp = true;
  const drainRequest = Promise.withResolvers<void>();
  const lease = new Lease({
    url,
    log,
    role: "worker",
    seconds: options.leaseSeconds,
    slots,
    queues,
    executors,
    onLapse: () => loop?.stopAttempts(lapseReason, 0),
    onRegained: () => loop?.wake(),
    onDrain: drainRequest.resolve,
  });
  const { stream } = lease.sockets;
  const db = connect(url, "worker", { stream });
  const pool = createPool(url, "exchange", {
    stream,
    max: 1,
    idleTimeoutMillis: 0,
    query_timeout: exchangeTimeoutMs,
  });
  let vault: Vault;
  let pods: Pods | undefined;
  try {
    await assertMigrated(db);
    vault = await openVault(db, options);
    const { kubernetes } = options;
    if (kubernetes)
      pods = await (await import("./kubernetes/pods.ts")).Pods.open({ ...options, kubernetes, db, lease });
    await lease.acquire();
  } catch (error) {
    await Promise.all([pods?.close(), db.destroy(), pool.end(), lease.release()]);
    throw error;
  }

  const runners = new RunnerPool(options, slots, 1);
  const versions = cachedVersions(db, options.homeFolder, () => isUp);
  const claims = (loop = new ClaimLoop({
    db,
    pool,
    lease,
    log,
    slots,
    runners,
    pods,
    versions,
    vault,
    backlog: () => runners.backlog,
    onClaimed: vacuumAsClaimsGo(db),
  }));
  const listener = listen(url, "millrace_work", (payload) => {
    // Anyone can send a notification, so the renewal has the last word.
    if (payload === `drain ${lease.processKey}`) lease.renewNow();
    else if (payload !== "tasks" || claims.freeSlots > 0) claims.wake();
  });
  void drainRequest.promise.then(() => {
    log.info("This worker is being drained: it claims no more, and ends once its tasks have");
    claims.drain();
  });
  const ended = claims.run().then(async () => {
    isUp = false;
    await Promise.all([runners.close("The worker was stopped"), pods?.close(), listener.stop()]);
    await Promise.all([lease.release(), db.destroy(), pool.end()]);
  });
  log.info(
    `Worker started, with ${slots} slots, on ${queues ? `queues ${queues.join(", ")}` : "every queue"}`,
  );

  return {
    drainRequested: drainRequest.promise,
    async stop(graceMs) {
      claims.drain();
      if (graceMs === undefined) return ended;
      const timers = [
        setTimeout(
          () => claims.stopAttempts("The worker was stopped while the task ran", abortGraceMs),
          graceMs,
        ),
        setTimeout(() => {
          claims.abandon();
          lease.sockets.cut();
        }, graceMs + lastReportMs),
      ];
      await ended;
      timers.forEach(clearTimeout);
    },
  };
}
