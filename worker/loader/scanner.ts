// A scan finds the files to load. Its round then loads and publishes them, while later scans go on.
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { call } from "../../db/client/call.ts";
import type { InspectedDag } from "./child.ts";
import { EvaluatorPool } from "./evaluator-pool.ts";
import { type Listing, listFolder } from "./folder.ts";
import type { Inputs } from "./inputs.ts";
import { type Ledger, openLedger, publish } from "./ledger.ts";
import { type FileChange, loadFile } from "./load-file.ts";
import type { LoaderOptions } from "./options.ts";
import { comparerFor, type DigestCache } from "./reading.ts";
import { isRetryDue, postponeRetry, type Retries } from "./retries.ts";
import { confirm, letsGoOfDags, survey } from "./survey.ts";

/** A round publishes when its files have loaded, and this often until then. */
const PUBLISH_EVERY_MS = 2000;
/** How long a DAG's removal waits for the rest of its round, in case another file takes the DAG over. */
const HANDOVER_MS = 10_000;
const REPUBLISH_MS = 1000;
/** A round this small is somebody's edit, and goes ahead of a deploy. */
const URGENT_FILES = 5;

/** edited: its inputs changed. forced: publish it whatever comes out. retry: only if the outcome differs. */
type Reason = "edited" | "forced" | "retry";

interface Job {
  inputs: Inputs;
  startedAt: number;
  cancel: AbortController;
}

export interface ScannerEvents {
  /** Something that is not an author's fault went wrong. It will be tried again. */
  onTrouble(error: unknown): void;
  /** Files have been dealt with, and may have changed again meanwhile. */
  onProgress(): void;
}

export interface Round {
  size: number;
  /** Resolves once each file has been published, or has had its first try at that. */
  tried: Promise<void>;
}

/** Owns the child processes and the rounds in progress. */
export class Scanner {
  readonly #options: LoaderOptions;
  readonly #events: ScannerEvents;
  readonly #pool: EvaluatorPool;
  readonly #closing = new AbortController();
  readonly #jobs = new Map<string, Job>();
  readonly #rounds = new Set<Promise<void>>();
  readonly #digests: DigestCache = new Map();
  readonly #retries: Retries = new Map();
  #ledger: Ledger | undefined;
  /** The latest. */
  listing: Listing | undefined;

  constructor(options: LoaderOptions, events: ScannerEvents) {
    this.#options = options;
    this.#events = events;
    this.#pool = new EvaluatorPool(options.projectFolder);
  }

  /**
   * One at a time. Besides what changed it loads, by `also`: nothing, the failed files that are due, or every file.
   * Throws, having changed nothing, when the folder or the database can't be read.
   */
  async scan(also: "nothing" | "failed" | "all"): Promise<Round> {
    const busy = new Set(this.#jobs.keys());
    const ledger = (this.#ledger ??= await openLedger(this.#options));
    const listing = await listFolder(ledger.place.folder).catch((cause: NodeJS.ErrnoException) => {
      throw new Error(
        `The DAGs folder ${ledger.place.folder} can't be read (${cause.code}). Its DAGs stay as they are.`,
      );
    });
    const { onlyFile } = this.#options;
    if (onlyFile !== undefined) listing.filenames = new Set([onlyFile]);
    const stale = new Set(await call(this.#options.db, "files_to_reload", ledger.place));
    const { edited, deleted, unchanged } = await survey(ledger, listing, this.#digests, busy);
    const hasNewFile = edited.some((filename) => this.listing?.filenames.has(filename) === false);
    for (const entry of listing.unreadable.filter((entry) => !this.listing?.unreadable.includes(entry))) {
      this.#options.log.warn(`${entry} in the DAGs folder can't be read. What came from it stays as it is.`);
    }
    this.listing = listing;
    await this.#cancelOutdatedJobs(listing);

    const work = new Map<string, Reason>(edited.map((filename) => [filename, "edited"]));
    const idsInPlay = new Set(
      [...edited, ...deleted].flatMap((name) => ledger.readings.get(name)?.dagIds ?? []),
    );
    for (const [filename, { dagIds, failure }] of unchanged) {
      const isRival = !failure && dagIds.some((dagId) => idsInPlay.has(dagId));
      const isDue = also === "failed" && isRetryDue(this.#retries, filename);
      if (also === "all" || isRival || stale.has(filename)) work.set(filename, "forced");
      else if (failure && (isDue || (hasNewFile && failure.stage === "bundling")))
        work.set(filename, "retry");
    }
    return this.#startRound(ledger, listing, work, deleted, idsInPlay);
  }

  /** Resolves when nothing is being loaded or waiting to be published. */
  async idle(): Promise<void> {
    await Promise.all(this.#rounds);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    for (const job of this.#jobs.values()) job.cancel.abort();
    await this.idle();
    await this.#pool.close();
  }

  /** Whoever mends an endless loop should not have to wait for the time limit. */
  async #cancelOutdatedJobs(listing: Listing): Promise<void> {
    const isCurrent = comparerFor(listing.root, this.#digests);
    for (const { inputs, startedAt, cancel } of [...this.#jobs.values()]) {
      const isSlow = performance.now() - startedAt > PUBLISH_EVERY_MS;
      if (isSlow && !(await isCurrent({ inputs: [...inputs.digests] }))) cancel.abort();
    }
  }

  #startRound(
    ledger: Ledger,
    listing: Listing,
    work: Map<string, Reason>,
    deleted: string[],
    idsInPlay: Set<string>,
  ): Round {
    const filenames = [...work.keys(), ...deleted];
    if (filenames.length === 0 || this.#closing.signal.aborted) return { size: 0, tried: Promise.resolve() };
    const outbox: FileChange[] = deleted.map((filename) => ({ filename }));
    const loads = filenames.map(async (filename) => {
      const inputs = { root: listing.root, digests: new Map<string, string>(), bytes: 0 };
      const job = { inputs, startedAt: performance.now(), cancel: new AbortController() };
      this.#jobs.set(filename, job);
      const reason = work.get(filename);
      if (!reason) return;
      const isUrgent = reason !== "retry" && work.size <= URGENT_FILES;
      const change = await this.#load(ledger, listing, filename, reason, job, isUrgent);
      if (change) outbox.push(change);
      else this.#jobs.delete(filename);
    });
    const isHandover = (change: FileChange): boolean => {
      const own = new Set(ledger.readings.get(change.filename)?.dagIds);
      return (
        letsGoOfDags(ledger, change) ||
        (change.dags ?? []).some(({ dagId }) => idsInPlay.has(dagId) && !own.has(dagId))
      );
    };

    const { promise: tried, resolve } = Promise.withResolvers<void>();
    const round = this.#publishAsLoaded(ledger, listing, { outbox, loads, isHandover, onTried: resolve });
    this.#rounds.add(round);
    void round.finally(() => this.#rounds.delete(round));
    return { size: filenames.length, tried };
  }

  /** Undefined when there is nothing to publish. */
  async #load(
    ledger: Ledger,
    listing: Listing,
    filename: string,
    reason: Reason,
    job: Job,
    isUrgent: boolean,
  ): Promise<FileChange | undefined> {
    const { db, projectFolder, loadTimeoutSeconds } = this.#options;
    const {
      inputs,
      cancel: { signal },
    } = job;
    const previous = ledger.readings.get(filename);
    try {
      const change = await this.#pool.use((evaluator) => {
        signal.throwIfAborted();
        job.startedAt = performance.now();
        return loadFile({
          db,
          projectFolder,
          previous,
          filename,
          listing,
          inputs,
          evaluate: async (bundle) =>
            (await evaluator.run({ kind: "inspect", bundle }, loadTimeoutSeconds, signal)) as InspectedDag[],
        });
      }, isUrgent);
      // Also after a success, which the database may yet refuse.
      postponeRetry(this.#retries, filename, reason === "edited");
      return reason === "retry" && isDeepStrictEqual(change.reading, previous) ? undefined : change;
    } catch (error) {
      if (!signal.aborted) this.#events.onTrouble(error);
      return undefined;
    }
  }

  async #publishAsLoaded(
    ledger: Ledger,
    listing: Listing,
    round: {
      outbox: FileChange[];
      loads: Promise<void>[];
      isHandover: (change: FileChange) => boolean;
      onTried: () => void;
    },
  ): Promise<void> {
    const { outbox, isHandover, onTried } = round;
    const { signal } = this.#closing;
    const handoverEndsAt = performance.now() + HANDOVER_MS;
    const loaded = Promise.all(round.loads).then(() => true);
    for (let isLoaded = false; !signal.aborted && !(isLoaded && outbox.length === 0);) {
      if (isLoaded) await sleep(REPUBLISH_MS, undefined, { signal }).catch(() => undefined);
      isLoaded = await Promise.race([loaded, sleep(PUBLISH_EVERY_MS, false, { ref: false })]);
      if (signal.aborted) break;

      const holdsBack = !isLoaded && performance.now() < handoverEndsAt;
      const { now = [], later = [] } = Object.groupBy(outbox.splice(0), (change) =>
        holdsBack && isHandover(change) ? "later" : "now",
      );
      // Of two new files with one DAG id, the first by name gets it.
      now.sort((a, b) => (a.filename < b.filename ? -1 : 1));
      const { unsent, error } = await publish(ledger, await confirm(ledger, listing, this.#digests, now));
      outbox.push(...later, ...unsent);
      if (unsent.length > 0) this.#events.onTrouble(error);

      const waiting = new Set(unsent.map(({ filename }) => filename));
      for (const { filename } of now) if (!waiting.has(filename)) this.#jobs.delete(filename);
      if (now.length > unsent.length) this.#events.onProgress();
      if (isLoaded) onTried();
    }
    await loaded;
    onTried();
  }
}
