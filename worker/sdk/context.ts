import { AsyncLocalStorage } from "node:async_hooks";
import type { DateTime } from "luxon";
import type { CallbackEvent, Resume, RunBrief } from "./attempt.ts";
import type { OptionSpec } from "./option-specs.ts";
import type { Asset, Moment } from "./schedule.ts";
import type { Connection } from "./secrets.ts";
import type { TemplateTarget } from "./templates/scope.ts";

export interface PullOptions {
  /** One item of a mapped task, in place of the list of them all. */
  mapIndex?: number;
  dagId?: string;
  includePriorDates?: boolean;
}

export interface RunRequest {
  dagId: string;
  conf?: Record<string, unknown>;
  runId?: string;
  logicalDate?: Moment;
  /** What to do when the run id is taken. Default: "fail". */
  ifExists?: "fail" | "clear" | "keep";
  /**
   * Without a run id, a call gets the run that an earlier one of this task instance made under the same key.
   * By default a retry gets the runs that it asks for in the same words, and each other call makes one.
   */
  key?: string;
}

/** What a running task knows and can ask for. Its dates are in UTC. */
export interface Context<Params = Record<string, unknown>> {
  readonly dagId: string;
  readonly runId: string;
  readonly runType: RunBrief["runType"];
  readonly taskId: string;
  /** -1 unless the task is mapped. */
  readonly mapIndex: number;
  readonly tryNumber: number;
  readonly owner: string;
  readonly logicalDate: DateTime;
  readonly dataIntervalStart: DateTime;
  readonly dataIntervalEnd: DateTime;
  /** The logical date in UTC, as 2021-01-31. */
  readonly ds: string;
  /** The same in the DAG's zone. */
  readonly localDs: string;
  readonly timezone: string;
  /** The database's time when this try started or resumed. */
  readonly now: DateTime;
  /** When the first try since the last clear started. */
  readonly firstStartedAt: DateTime;
  /** The DAG's params, then the task's, then the run's conf. */
  readonly params: Params;
  readonly conf: Record<string, unknown>;
  /** Aborts shortly before the task is killed. */
  readonly signal: AbortSignal;
  /** 32 hex digits, the same in every try and new after a clear. Name a remote job by it, and a retry finds that job. */
  readonly jobKey: string;
  /** Gives what `work` gives. If the task is killed meanwhile, `cancel` gets up to 10 s, and then this rejects. */
  readonly cancelOnKill: <Result>(work: () => Promise<Result>, cancel: () => unknown) => Promise<Result>;
  readonly logUrl: string;
  /** Set when the task goes on after `defer()`. */
  readonly resume: Resume | null;
  readonly downstreamTaskIds: string[];
  /** Rejects when the variable is not set and there is no fallback. */
  readonly variable: (key: string, fallback?: string) => Promise<string>;
  /** Encrypted if `secret` is set, its name is sensitive, or it holds a secret that the task was given. */
  readonly setVariable: (
    key: string,
    value: string,
    options?: { description?: string; secret?: boolean },
  ) => Promise<void>;
  /** Rejects when there is none. */
  readonly connection: (connId: string) => Promise<Connection>;
  /** Has a secret of the task's own, such as a token that it fetched, masked from when this resolves. */
  readonly maskSecret: (secret: string) => Promise<void>;
  readonly xcomPush: (key: string, value: unknown) => Promise<void>;
  /** Undefined when there is none. */
  readonly xcomPull: <Value = unknown>(
    taskId: string,
    key?: string,
    options?: PullOptions,
  ) => Promise<Value | undefined>;
  /** With a language, values are quoted for where they stand in the code. */
  readonly render: (template: string, language?: TemplateTarget) => Promise<string>;
  /** Resolves the references and renders the templates in options, as is done for an operator's. */
  readonly fillIn: (options: object, specs: Record<string, OptionSpec>) => Promise<Record<string, unknown>>;
  /** Attaches data to the event that this task's success gives one of its outlets. */
  readonly setOutletExtra: (outlet: Asset, extra: Record<string, unknown>) => void;
  /** The events that started an asset-triggered run. */
  readonly triggeringAssetEvents: () => Promise<{ uri: string; extra: unknown; timestamp: DateTime }[]>;
  /** Whether no later interval of the DAG's schedule has ended yet. */
  readonly isLatest: () => Promise<boolean>;
  /** A moment counts as its day in the DAG's zone. Rejects for a day that the calendar doesn't cover. */
  readonly isBusinessDay: (calendar: string, day: Moment) => Promise<boolean>;
  /** The business day so many after `day`, or before it, as 2021-01-31. 0 gives the day itself or else the next. */
  readonly addBusinessDays: (calendar: string, day: Moment, days: number) => Promise<string>;
  /** Those in a group of another DAG, at any depth. Rejects when there are none. */
  readonly taskIdsInGroup: (dagId: string, groupId: string) => Promise<string[]>;
  readonly triggerRun: (request: RunRequest) => Promise<{ runId: string; existed: boolean }>;
}

export interface CallbackContext extends Context {
  readonly event: CallbackEvent;
  readonly state: string | null;
  readonly error: string | null;
}

export interface DagCallbackContext extends Omit<CallbackContext, "taskId"> {
  readonly taskId: null;
}

export const runningContext = new AsyncLocalStorage<Context>();

/** The context of the task or callback that is running. */
export function context(): Context {
  const current = runningContext.getStore();
  if (current) return current;
  throw new Error(
    "context() works only while a task runs, and a DAG's body runs at load. " +
      'Call it inside a task\'s function, or use a template such as "{{ ds }}" in an option.',
  );
}
