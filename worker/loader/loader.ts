// Keeps the database's DAGs in step with a folder.
import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import type { LoaderOptions } from "./options.ts";
import type { LoadReport } from "./report.ts";
import { Scanner } from "./scanner.ts";
import { watchFolder } from "./watch.ts";

export type { LoaderOptions };

/** One pass can free a DAG id, or find a file changed under it. The next deals with that. */
const MOST_PASSES = 5;
/** Lets a burst of writes end. */
const SETTLE_MS = 50;
const POLL_MS = 1000;
/** A huge folder is polled less often. */
const POLL_MS_PER_FILE = 2;
/** So is one that has not changed for a while: after 40 s, every 4 s. */
const QUIET_POLL = { share: 0.1, mostMs: 4000 };
const SLOWEST_POLL_MS = 10_000;

async function report({ db }: LoaderOptions, filenames: string[]): Promise<LoadReport> {
  const isOurs = sql<boolean>`filename = any (${filenames})`;
  const dags = db
    .selectFrom("millrace_engine.dags")
    .select("dag_id")
    .where(isOurs)
    .where("is_removed", "=", false);
  const errors = db
    .selectFrom("millrace_engine.import_errors")
    .select(["filename", "message", "line"])
    .where(isOurs);
  return {
    dagIds: (await dags.execute()).map((dag) => dag.dag_id).sort(),
    errors: await errors.orderBy("filename").execute(),
  };
}

/**
 * Loads the files that have changed or had failed, or all of them with `reloadAll`.
 * Throws when the folder can't be read, or the database does not take a change within the time limit.
 */
export async function loadOnce(options: LoaderOptions & { reloadAll?: boolean }): Promise<LoadReport> {
  let trouble: unknown;
  const scanner = new Scanner(options, {
    onTrouble: (error) => (trouble = error),
    onProgress: () => undefined,
  });
  try {
    for (let pass = 1; ; pass++) {
      const round = await scanner.scan(pass > 1 ? "nothing" : options.reloadAll ? "all" : "failed");
      if (round.size === 0) return await report(options, [...(scanner.listing?.filenames ?? [])]);
      await round.tried;
      const tooLate = sleep(options.loadTimeoutSeconds * 1000, true, { ref: false });
      if ((await Promise.race([scanner.idle(), tooLate])) || pass === MOST_PASSES) {
        throw trouble instanceof Error
          ? trouble
          : new Error(`The files in ${options.dagsFolder} keep changing while they load.`);
      }
    }
  } finally {
    await scanner.close();
  }
}

/** Resolves after the first scan, whatever came of it, and goes on loading changes until it is stopped. */
export async function startLoader(options: LoaderOptions): Promise<{ stop(): Promise<void> }> {
  let wake = Promise.withResolvers<void>();
  let watched: { root: string; stop(): Promise<void> } | undefined;
  let isStopped = false;
  let changedAt = performance.now();
  const onChange = (): void => {
    changedAt = performance.now();
    wake.resolve();
  };
  const onTrouble = troubleLogger(options);
  const scanner = new Scanner(options, { onTrouble, onProgress: onChange });

  async function scan(also: "nothing" | "failed"): Promise<{ tried?: Promise<void> }> {
    try {
      const round = await scanner.scan(also);
      const root = scanner.listing?.root;
      if (root !== undefined && root !== watched?.root) {
        await watched?.stop();
        watched = { root, stop: watchFolder(root, onChange) };
      }
      return round;
    } catch (error) {
      onTrouble(error);
      // A folder that comes back under the same name is another folder to the watcher.
      await watched?.stop();
      watched = undefined;
      return {};
    }
  }

  async function keepScanning(): Promise<void> {
    while (!isStopped) {
      const pollMs = Math.max(
        POLL_MS,
        POLL_MS_PER_FILE * (scanner.listing?.filenames.size ?? 0),
        Math.min(QUIET_POLL.mostMs, QUIET_POLL.share * (performance.now() - changedAt)),
      );
      const poll = setTimeout(wake.resolve, Math.min(pollMs, SLOWEST_POLL_MS));
      await wake.promise;
      clearTimeout(poll);
      await sleep(SETTLE_MS);
      wake = Promise.withResolvers();
      if (!isStopped) await scan("failed");
    }
  }

  // A file that is known to fail, perhaps by running out of time, is left for the next scan.
  const { tried } = await scan("nothing");
  const scanning = keepScanning();
  await tried;
  return {
    async stop() {
      isStopped = true;
      onChange();
      await Promise.all([scanner.close(), scanning]);
      await watched?.stop();
    },
  };
}

/** An outage fails every scan in the same way, which is worth one line a minute. */
function troubleLogger({ log }: LoaderOptions): (error: unknown) => void {
  let last = { message: "", at: 0 };
  return (error) => {
    const message = error instanceof Error ? error.message : String(error);
    if (message === last.message && performance.now() - last.at < 60_000) return;
    last = { message, at: performance.now() };
    log.warn(`Loading DAGs is held up, and will be tried again: ${message}`);
  };
}
