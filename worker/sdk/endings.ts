// The ways in which a task can end other than by returning or by an ordinary error.
import type { Deferral, Outcome, Watch } from "./attempt.ts";
import { context } from "./context.ts";
import { durationFault, toMilliseconds } from "./durations.ts";
import { encodeJson } from "./json.ts";
import type { Span } from "./options.ts";
import type { Moment } from "./schedule.ts";
import { readMoment } from "./schedule/moments.ts";

export class Ending extends Error {
  override name = "Ending";
  readonly outcome: Outcome;

  constructor(message: string, outcome: Outcome) {
    super(message);
    this.outcome = outcome;
  }
}

/** Ends the task as skipped. */
export function skip(reason?: string): never {
  throw new Ending(reason === undefined ? "Skipped." : `Skipped: ${reason}`, { state: "skipped" });
}

/** Fails the task at once, whatever retries it has left. */
export function fail(message: string): never {
  throw new Ending(message, { state: "failed", error: String(message), mayRetry: false });
}

/** States of another DAG's run, or of some of its tasks. */
export interface WatchOptions {
  dagId: string;
  runId?: string;
  /** Used when there is no `runId`. Default: this run's. */
  logicalDate?: Moment;
  /** Absent: the run's own state. Otherwise all must be allowed, while one is enough to fail or skip. */
  taskIds?: readonly string[];
  /** Default: success. */
  allowedStates?: readonly string[];
  failedStates?: readonly string[];
  skippedStates?: readonly string[];
}

/** The task wakes at the earliest of `delay`, `until` and `watch`. */
export interface DeferOptions {
  delay?: Span;
  until?: Moment;
  watch?: WatchOptions;
  /** JSON that comes back as `context().resume.state`. */
  state?: unknown;
}

const RUN_STATES = ["queued", "running", "success", "failed"];
const TASK_STATES = [
  ...RUN_STATES,
  "none",
  "deferred",
  "up_for_retry",
  "restarting",
  "upstream_failed",
  "skipped",
];

function distinct(names: string | readonly string[]): string[] {
  return [...new Set([names].flat())];
}

/** Throws when a watch names a state that can't occur, or gives one state two meanings. */
export function checkWatchedStates(watch: Omit<WatchOptions, "dagId">): void {
  const { allowedStates = ["success"], failedStates = [], skippedStates = [] } = watch;
  const [subject, known] = watch.taskIds ? ["task", TASK_STATES] : ["run", RUN_STATES];
  const states = [allowedStates, failedStates, skippedStates].flatMap(distinct);
  if (allowedStates.length === 0) throw new Error("allowedStates is empty, so the wait could never succeed.");
  for (const [index, state] of states.entries()) {
    if (!known.includes(state))
      throw new Error(`"${state}" is no state of a ${subject}. Use ${known.join(", ")}.`);
    if (states.indexOf(state) < index) {
      throw new Error(`"${state}" is in more than one of allowedStates, failedStates and skippedStates.`);
    }
  }
}

function toWatch(watch: WatchOptions): Watch {
  const { logicalDate, timezone } = context();
  if (typeof watch.dagId !== "string") throw new Error("defer(): watch needs a dagId.");
  if (watch.taskIds?.length === 0) throw new Error("The list of tasks to wait for is empty.");
  checkWatchedStates(watch);
  const result = {
    dagId: watch.dagId,
    ...(watch.runId === undefined
      ? { logicalDate: readMoment("logicalDate", watch.logicalDate ?? logicalDate, timezone) }
      : { runId: watch.runId }),
    ...(watch.taskIds && { taskIds: distinct(watch.taskIds) }),
    allowedStates: distinct(watch.allowedStates ?? ["success"]),
    failedStates: distinct(watch.failedStates ?? []),
    skippedStates: distinct(watch.skippedStates ?? []),
  };
  encodeJson(result, "The watch");
  return result;
}

/** Gives up the task's slot and process. The task later starts again from the top, with `context().resume` set. */
export function defer({ delay, until, watch, state }: DeferOptions): never {
  if (delay === undefined && until === undefined && watch === undefined) {
    throw new Error("defer() needs a delay, an until or a watch, or the task would never wake.");
  }
  const fault = delay === undefined ? undefined : durationFault(delay);
  if (fault) throw new Error(`defer(): delay ${fault}.`);

  const deferral: Deferral = {};
  if (delay !== undefined) deferral.afterMs = toMilliseconds(delay);
  if (until !== undefined) deferral.until = readMoment("until", until, context().timezone);
  if (watch !== undefined) deferral.watch = toWatch(watch);
  if (state !== undefined) deferral.state = encodeJson(state, "The saved state");
  const waits = [
    deferral.watch &&
      `for DAG "${deferral.watch.dagId}", run ${deferral.watch.runId ?? deferral.watch.logicalDate}`,
    deferral.afterMs !== undefined && `${deferral.afterMs / 1000} s`,
    deferral.until && `until ${deferral.until}`,
  ];
  throw new Ending(`Waiting ${waits.filter(Boolean).join(", or ")}.`, { state: "deferred", deferral });
}
