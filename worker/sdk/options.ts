import type { Duration, DurationLikeObject } from "luxon";
import type { CallbackContext, DagCallbackContext } from "./context.ts";
import type { Docs, TriggerRule } from "./graph.ts";
import type { LateOptions } from "./lateness.ts";
import type { Asset, Moment, ScheduleOptions } from "./schedule.ts";

/** Such as `{ minutes: 5 }`. A bare number is refused, since its unit would be a guess. */
export type Span = DurationLikeObject | Duration;

export type Callbacks<Given> = ((context: Given) => unknown) | readonly ((context: Given) => unknown)[];

export type Executor = "local" | "kubernetes";

/** Laid over the worker's pod template. It is stored in clear, so name Kubernetes Secrets and don't write their values. */
export interface ExecutorConfig {
  /** It must hold the same version of Millrace as the worker. */
  image?: string;
  resources?: { requests?: Record<string, string | number>; limits?: Record<string, string | number> };
  /** Any part of a pod's manifest. The task's container is named "base". */
  podOverride?: { metadata?: Record<string, unknown>; spec?: Record<string, unknown> };
}

/** At most `max` at once for each value of `key`, across runs. */
export interface KeyLimit<Key extends string = string> {
  key: Key;
  /** Default: 1. */
  max?: number;
}

export interface RateLimit {
  starts: number;
  per: Span;
}

export type Overlap = "queue" | "skip" | "replace";

/** What every task takes. Its own options come before its groups' and its DAG's `defaults`; null undoes a default. */
export interface TaskOptions extends Docs {
  owner?: string;
  /** Tries after the first. Default: 0. */
  retries?: number;
  /** Tries that may be lost with their worker before that counts against `retries`. Default: 0. */
  lostWorkerRetries?: number;
  /** Default: 5 minutes. */
  retryDelay?: Span;
  retryExponentialBackoff?: boolean;
  maxRetryDelay?: Span | null;
  /** A try that runs longer is killed, with all its processes. */
  executionTimeout?: Span | null;
  /** Default: "all_success". */
  triggerRule?: TriggerRule;
  pool?: string;
  poolSlots?: number;
  /** Taken all or none, together with `pool`. A list takes `poolSlots` of each, and an object gives each one's slots. */
  pools?: readonly string[] | Readonly<Record<string, number>> | null;
  /** How often its instances may start, across all runs. */
  rateLimit?: RateLimit | null;
  /** The key is one of the DAG's params, a mapped task's item, or a field of either. */
  limitPerKey?: KeyLimit<`params.${string}` | "item" | `item.${string}`> | null;
  priorityWeight?: number;
  /** Whose weights are added to this task's. Default: "downstream". */
  weightRule?: "downstream" | "upstream" | "absolute";
  queue?: string;
  dependsOnPast?: boolean;
  waitForDownstream?: boolean;
  startDate?: Moment | null;
  endDate?: Moment | null;
  /** How many instances may run at once across all runs. */
  maxActiveTisPerDag?: number | null;
  /** How many mapped instances may run at once in one run. */
  maxActiveTisPerDagrun?: number | null;
  /** Laid over the DAG's params, and under the run's conf. */
  params?: Record<string, unknown>;
  /** Assets that a success updates. */
  outlets?: readonly Asset[];
  /** "fresh" runs each try in a new process, so no module state is left from another task. */
  isolation?: "shared" | "fresh";
  /** "kubernetes" runs each try in a pod of its own. Default: "local". */
  executor?: Executor | null;
  executorConfig?: ExecutorConfig | null;
  /** False drops the result. */
  doXcomPush?: boolean;
  /** Also pushes each field of the result as an XCom of its own. */
  multipleOutputs?: boolean;
  /** Who is told of a failed try, through the connection `smtp_default`. */
  email?: string | readonly string[] | null;
  /** Default: true. */
  emailOnFailure?: boolean;
  /** Default: true. */
  emailOnRetry?: boolean;
  sla?: Span | null;
  onSuccess?: Callbacks<CallbackContext> | null;
  onFailure?: Callbacks<CallbackContext> | null;
  onRetry?: Callbacks<CallbackContext> | null;
  onSkipped?: Callbacks<CallbackContext> | null;
  onSlaMiss?: Callbacks<CallbackContext> | null;
}

export interface DagOptions<Params = Record<string, unknown>> extends ScheduleOptions, Docs {
  /** Default: 16, or 1 when `overlap` is "skip" or "replace" and there is no `limitPerKey`. */
  maxActiveRuns?: number;
  /** How many runs may be active for each value of a param. */
  limitPerKey?: KeyLimit<`params.${string}`>;
  /** What becomes of a new run for which there is no room. Default: "queue". */
  overlap?: Overlap;
  /** How many of its tasks may run at once. Default: no limit. */
  maxActiveTasks?: number;
  /** A run that takes longer fails. */
  runTimeout?: Span;
  /** When a run counts as late. That raises an alarm, and stops nothing. */
  late?: LateOptions;
  pausedOnCreation?: boolean;
  /** Default values, or `param()` schemas. A run's conf overrides them. */
  params?: Params;
  /** Options for each of its tasks. */
  defaults?: TaskOptions;
  owner?: string;
  tags?: readonly string[];
  description?: string;
  /** Globs of data files to store with the DAG's code. */
  files?: readonly string[];
  /** Values and functions that templates can name. */
  userDefinedMacros?: Record<string, unknown>;
  userDefinedFilters?: Record<string, (...args: never[]) => unknown>;
  onSuccess?: Callbacks<DagCallbackContext>;
  onFailure?: Callbacks<DagCallbackContext>;
  /** Called for each alarm that `late` raises. */
  onLate?: Callbacks<DagCallbackContext>;
  /** For tasks that have an `sla` and no `onSlaMiss` of their own. */
  onSlaMiss?: Callbacks<CallbackContext>;
}

export interface GroupOptions {
  /** Options for each task inside, laid over the enclosing defaults. */
  defaults?: TaskOptions;
  /** False leaves the ids inside as they are written. */
  prefixGroupId?: boolean;
  tooltip?: string;
  /** How many of its tasks may run at once in one run. Default: no limit. */
  maxActiveTasks?: number;
  /** How often the whole group runs again after one of its tasks has failed. Default: 0. */
  retries?: number;
  /** Before the group runs again. Default: 5 minutes. */
  retryDelay?: Span;
}

/** `over` laid on `under`. Undefined changes nothing, and params are merged by name. */
export function mergeOptions<Options extends TaskOptions>(under: TaskOptions, over: Options): Options {
  const given = Object.entries(over).filter(([, value]) => value !== undefined);
  const merged = { ...under, ...Object.fromEntries(given) } as Options;
  if (under.params && over.params) merged.params = { ...under.params, ...over.params };
  return merged;
}
