import { availableParallelism } from "node:os";
import type { RunnerSettings } from "../runner/protocol.ts";
import { backendName } from "../secrets/environment.ts";
import type { VaultOptions } from "../secrets/vault.ts";
import { watchCores } from "./busy-cores.ts";
import { type Assignment, interrupt, Runner, spawnRunner } from "./runner.ts";

/**
 * Starting a runner takes as long as hundreds of small tasks, and a few hot runners beat many cold ones.
 * So one is added only when none has come free for this long.
 */
const patienceMs = 8;
const longestWaitMs = 100;
/** While tasks end this often and no core is idle, one more runner would only slow the others. */
const busyPatienceMs = 25;
const idleLimitMs = 60_000;

/** Warm runner processes, started on demand and retired when idle. */
export class RunnerPool {
  readonly #settings: RunnerSettings;
  readonly #size: number;
  readonly #runners = new Set<Runner>();
  #idle: Runner[] = [];
  #waiting: { assignment: Assignment; since: number }[] = [];
  #lastFreedAt = 0;
  #lastEndedAt = 0;
  readonly #areCoresBusy = watchCores();
  #growthTimer: NodeJS.Timeout | undefined;
  readonly #idleTimer: NodeJS.Timeout;
  #closed: PromiseWithResolvers<void> | undefined;

  /** `keepWarm` runners stay up however long they are idle. */
  constructor(settings: RunnerSettings & VaultOptions, size: number, keepWarm: number) {
    const { projectFolder, baseUrl, secretsEnvironment = process.env } = settings;
    this.#settings = { projectFolder, baseUrl, secretsBackend: backendName(secretsEnvironment) };
    this.#size = size;
    for (let started = 0; started < keepWarm; started++) this.#addRunner();
    this.#idleTimer = setInterval(() => {
      const surplus = this.#idle.slice(0, Math.max(0, this.#idle.length - keepWarm));
      for (const runner of surplus)
        if (performance.now() - runner.idleSince > idleLimitMs) this.#retire(runner);
    }, idleLimitMs / 4);
  }

  /** How many assignments wait for a runner. */
  get backlog(): number {
    return this.#waiting.length;
  }

  run(assignment: Assignment): void {
    if (this.#closed) return interrupt(assignment, "Millrace was stopping");
    const suits = (runner: Runner): boolean =>
      !assignment.needsFreshRunner || runner.lastCodeFile === undefined;
    const { codeFile } = assignment.work.version;
    let index = this.#idle.findLastIndex((runner) => suits(runner) && runner.lastCodeFile === codeFile);
    if (index < 0) index = this.#idle.findLastIndex(suits);
    if (index >= 0) return this.#idle.splice(index, 1)[0]?.start(assignment);
    this.#waiting.push({ assignment, since: performance.now() });
    this.#watchWaiting();
  }

  stop(assignment: Assignment, reason: string, graceMs: number): void {
    const index = this.#waiting.findIndex((entry) => entry.assignment === assignment);
    if (index >= 0) {
      this.#waiting.splice(index, 1);
      interrupt(assignment, reason);
    }
    for (const runner of this.#runners) if (runner.assignment === assignment) runner.stop(reason, graceMs);
  }

  /** Kills every runner, failing what is in progress for this reason. */
  async close(reason: string): Promise<void> {
    this.#closed ??= Promise.withResolvers();
    clearInterval(this.#idleTimer);
    clearTimeout(this.#growthTimer);
    for (const { assignment } of this.#waiting.splice(0)) interrupt(assignment, reason);
    for (const runner of this.#runners) runner.stop(reason, 0);
    if (this.#runners.size > 0) await this.#closed.promise;
  }

  #watchWaiting(): void {
    if (this.#closed || this.#waiting.length === 0) return;
    const look = (): void => {
      this.#growthTimer = undefined;
      this.#grow();
      this.#watchWaiting();
    };
    // After the next poll, or a moment's work in this process would look like runners that don't come free.
    this.#growthTimer ??= setTimeout(() => setImmediate(look), patienceMs);
  }

  #grow(): void {
    const [oldest] = this.#waiting;
    if (!oldest) return;
    const now = performance.now();
    const isFlowing = now - Math.max(this.#lastFreedAt, oldest.since) < patienceMs;
    if (isFlowing && now - oldest.since < longestWaitMs) return;
    const hasEnough = this.#runners.size > availableParallelism() && !oldest.assignment.needsFreshRunner;
    const stalledMs = now - Math.max(this.#lastEndedAt, oldest.since);
    if (hasEnough && stalledMs < busyPatienceMs && this.#areCoresBusy()) return;

    const soonFree = [...this.#runners].filter((runner) => runner.needsOnlyCpu).length;
    const wanted = Math.min(this.#waiting.length, availableParallelism()) - soonFree;
    for (let added = 0; added < wanted; added++) {
      if (this.#runners.size < this.#size) this.#addRunner();
      // Idle runners beside waiting work: it needs a fresh one.
      else if (this.#idle[0]) this.#retire(this.#idle[0]);
    }
  }

  #addRunner(): void {
    this.#runners.add(
      new Runner((events) => spawnRunner(this.#settings, events), {
        onIdle: (runner) => this.#offer(runner),
        onGone: (runner, startFailure) => {
          this.#runners.delete(runner);
          this.#idle = this.#idle.filter((other) => other !== runner);
          const failed = startFailure !== undefined && this.#waiting.shift();
          if (failed) interrupt(failed.assignment, startFailure);
          if (this.#runners.size === 0) this.#closed?.resolve();
        },
      }),
    );
  }

  #offer(runner: Runner): void {
    runner.idleSince = this.#lastFreedAt = performance.now();
    const isUnused = runner.lastCodeFile === undefined;
    if (!isUnused) this.#lastEndedAt = this.#lastFreedAt;
    const index = this.#waiting.findIndex(({ assignment }) => isUnused || !assignment.needsFreshRunner);
    const [next] = index < 0 ? [] : this.#waiting.splice(index, 1);
    if (next) runner.start(next.assignment);
    else this.#idle.push(runner);
  }

  #retire(runner: Runner): void {
    this.#idle = this.#idle.filter((other) => other !== runner);
    runner.kill();
  }
}
