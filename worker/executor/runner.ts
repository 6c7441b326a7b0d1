import { type GuardedChild, type GuardedOptions, spawnGuarded } from "../processes/spawn-guarded.ts";
import type { FromRunner, RunnerSettings, ToRunner, Work } from "../runner/protocol.ts";
import type { Outcome, Questions } from "../sdk/attempt.ts";
import { Masker } from "../secrets/masker.ts";

/** How long a task has to act on its abort signal before it is killed. */
export const abortGraceMs = 750;

/** The same for a task that has a job to cancel in another system. */
const cleanUpGraceMs = 10_000;

/** How long a runner is believed to need nothing but a core: while it imports a file, and after quick tasks. */
const importPatienceMs = 1000;
const quickPatienceMs = 50;

const longestTimerMs = 2 ** 31 - 1;

export interface Assignment {
  work: Work;
  needsFreshRunner: boolean;
  /** Counted from when a runner takes it up. */
  timeLimit?: { ms: number; reason: string };
  /** Asked at the last moment: why it must not start after all. */
  objection?(): string | undefined;
  /** Says that a failure for this reason would be no fault of the task. */
  onLost?(reason: string): void;
  /** `masker` holds every secret that the runner has been given. */
  onStart?(masker: Masker): void;
  onOutput(chunk: Buffer): void;
  onRendered?(fields: string): void;
  /** Both are JSON text. */
  ask(name: keyof Questions, question: string): Promise<string>;
  /** `interruption` is why the task didn't get to end by itself, which its log doesn't say yet. */
  onDone(outcome: Outcome, interruption?: string): void;
}

export interface RunnerEvents {
  onIdle(runner: Runner): void;
  /** `startFailure` is set if it never became ready. */
  onGone(runner: Runner, startFailure?: string): void;
}

/** Where assignments are run. */
export interface Runners {
  run(assignment: Assignment): void;
  stop(assignment: Assignment, reason: string, graceMs: number): void;
}

/** A runner's process, on this machine or in a pod. */
export type RunnerChild = Pick<GuardedChild, "send" | "kill">;
export type RunnerChildEvents = Pick<GuardedOptions, "onMessage" | "onOutput" | "onEnd">;

export function spawnRunner(settings: RunnerSettings, events: RunnerChildEvents): GuardedChild {
  const options = { cwd: settings.projectFolder, args: [JSON.stringify(settings)], ...events };
  return spawnGuarded(new URL("../runner/main", import.meta.url), options);
}

export function interrupt(assignment: Assignment, reason: string): void {
  assignment.onDone({ state: "failed", error: reason, mayRetry: true }, reason);
}

/** The worker's end of one runner process. */
export class Runner {
  assignment: Assignment | undefined;
  /** The code that it ran last, or undefined while it is unused. */
  lastCodeFile: string | undefined;
  isReady = false;
  idleSince = 0;
  readonly #child: RunnerChild;
  readonly #events: RunnerEvents;
  readonly #masker = new Masker();
  #timer: NodeJS.Timeout | undefined;
  #stopReason: string | undefined;
  #expectsCleanUp = false;
  /** The outcome of a runner that is being retired, held back until its processes are gone. */
  #lastOutcome: Outcome | undefined;
  #startOutput = "";
  readonly #evaluatedFiles = new Set<string>();
  /** How many of its last tasks were quick, as bits. One slow one may only have lost its turn on a core. */
  #quickTasks = 0;
  #needsOnlyCpuUntil = 0;

  constructor(launch: (events: RunnerChildEvents) => RunnerChild, events: RunnerEvents) {
    this.#events = events;
    this.#child = launch({
      onMessage: (message) => this.#receive(message as FromRunner),
      onOutput: (chunk) => {
        if (!this.isReady) this.#startOutput += chunk.toString();
        this.assignment?.onOutput(chunk);
      },
      onEnd: (how) => this.#ended(how),
    });
  }

  /** Whether it will soon be free if it gets a core, so that one more runner would only compete with it. */
  get needsOnlyCpu(): boolean {
    return !this.isReady || (this.assignment !== undefined && performance.now() < this.#needsOnlyCpuUntil);
  }

  start(assignment: Assignment): void {
    this.assignment = assignment;
    const objection = assignment.objection?.();
    if (objection !== undefined) return this.stop(objection, 0);
    this.#expectsCleanUp = false;
    this.lastCodeFile = assignment.work.version.codeFile;
    if (this.#evaluatedFiles.has(this.lastCodeFile))
      this.#expectEndWithin(this.#quickTasks ? quickPatienceMs : 0);
    else this.#expectEndWithin(importPatienceMs);
    assignment.onStart?.(this.#masker);
    this.#send({ type: "work", work: assignment.work });
    if (assignment.timeLimit) this.#stopAfter(assignment.timeLimit.ms, assignment.timeLimit.reason);
  }

  /** Fails the assignment for this reason, once everything that it started is dead. */
  stop(reason: string, graceMs: number): void {
    if (this.#stopReason !== undefined && graceMs > 0) return;
    this.#stopReason ??= reason;
    clearTimeout(this.#timer);
    if (graceMs === 0) return this.kill();
    this.#send({ type: "abort", reason });
    this.#timer = setTimeout(() => this.kill(), this.#expectsCleanUp ? cleanUpGraceMs : graceMs);
  }

  kill(): void {
    this.#child.kill();
  }

  #expectEndWithin(ms: number): void {
    this.#needsOnlyCpuUntil = performance.now() + ms;
  }

  #stopAfter(ms: number, reason: string): void {
    this.#timer = setTimeout(
      () =>
        ms > longestTimerMs ? this.#stopAfter(ms - longestTimerMs, reason) : this.stop(reason, abortGraceMs),
      Math.min(ms, longestTimerMs),
    );
  }

  #send(message: ToRunner): void {
    this.#child.send(message);
  }

  #receive(message: FromRunner): void {
    const { assignment } = this;
    if (message.type === "ready") {
      this.isReady = true;
      this.#events.onIdle(this);
    } else if (!assignment) {
      return;
    } else if (message.type === "evaluated") {
      this.#evaluatedFiles.add(assignment.work.version.codeFile);
      this.#expectEndWithin(0);
    } else if (message.type === "expect-clean-up") {
      this.#expectsCleanUp = true;
    } else if (message.type === "rendered") {
      assignment.onRendered?.(message.fields);
    } else if (message.type === "ask") {
      assignment.ask(message.name, message.question).then(
        (answer) => this.#send({ type: "answer", id: message.id, answer }),
        (error: Error) => this.#send({ type: "answer", id: message.id, error: error.message }),
      );
    } else if (message.type === "done") {
      this.#quickTasks = ((this.#quickTasks << 1) | Number(message.wasQuick)) & 0b111;
      this.#finished(assignment, message.outcome, message.isReusable && !this.#masker.isCrowded);
    }
  }

  #finished(assignment: Assignment, outcome: Outcome, isReusable: boolean): void {
    clearTimeout(this.#timer);
    if (!isReusable || assignment.needsFreshRunner || this.#stopReason !== undefined) {
      if (this.#stopReason === undefined) this.#lastOutcome = outcome;
      return this.kill();
    }
    this.assignment = undefined;
    this.#events.onIdle(this);
    assignment.onDone(outcome);
  }

  #ended(how: string): void {
    const { assignment } = this;
    this.assignment = undefined;
    clearTimeout(this.#timer);
    this.#events.onGone(
      this,
      this.isReady ? undefined : (this.#stopReason ?? `A runner ${how}. ${this.#startOutput}`.trim()),
    );
    if (!assignment) return;
    if (this.#lastOutcome) return assignment.onDone(this.#lastOutcome);
    const hint = /SIGKILL|SIGABRT/.test(how) ? ", perhaps for lack of memory" : " before the task had ended";
    interrupt(assignment, this.#stopReason ?? `The task's process ${how}${hint}`);
  }
}
