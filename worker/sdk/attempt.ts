// What passes between the engine and the code that runs one attempt. Times are ISO text.
import type { Connection } from "./secrets.ts";

export interface RunBrief {
  dagId: string;
  runId: string;
  runType: "manual" | "scheduled" | "backfill" | "asset_triggered";
  logicalDate: string;
  dataIntervalStart: string;
  dataIntervalEnd: string;
  conf: Record<string, unknown>;
  /** The database's clock, which is the only one that decides anything. */
  now: string;
}

export interface AttemptBrief extends RunBrief {
  taskId: string;
  mapIndex: number;
  tryNumber: number;
  /** When the first try since the last clear started. A sensor's deadline counts from here. */
  firstStartedAt: string;
  /** Return values that came with the claim, by task id. Others are asked for. */
  inputs: Record<string, unknown> | null;
  /** This instance's element of the mapped list. `zip` and `cross` give arrays. */
  item: unknown;
  resume: Resume | null;
}

export interface Resume {
  state?: unknown;
  event: { type: "time" } | { type: "watch"; outcome: "allowed" | "failed" | "skipped"; runId: string };
}

/** A run of another DAG, by id or by logical date, or some of its tasks. */
export interface Watch {
  dagId: string;
  runId?: string;
  logicalDate?: string;
  /** Absent: the run's own state. Otherwise all must be allowed, while one is enough to fail or skip. */
  taskIds?: string[];
  allowedStates: string[];
  failedStates: string[];
  skippedStates: string[];
}

/** Ends at the earliest of those given. */
export interface Deferral {
  afterMs?: number;
  until?: string;
  watch?: Watch;
  /** JSON text. */
  state?: string;
  /** `state` is then an ApprovalRequest (approval.ts), and the engine ends the task itself. */
  isApproval?: boolean;
  /** Set when the operator has an `onKill`: a clear that overtakes this deferral has erased the engine's own copy. */
  firstStartedAt?: string;
}

export type Outcome =
  | {
      state: "success";
      /** JSON text, free of NUL and lone surrogates. Absent when the task returned nothing. */
      value?: string;
      /** A branch's chosen children. The engine works out which tasks that skips. */
      follow?: string[];
      shortCircuit?: "descendants" | "children";
      /** Extras for the events of the task's outlets, by asset URI. */
      assetExtras?: Record<string, unknown>;
    }
  | { state: "skipped" }
  | { state: "failed"; error: string; mayRetry: boolean }
  | { state: "deferred"; deferral: Deferral };

/** All but `mask` are answered by the SQL function `answer_<name>`, by way of worker/secrets. */
export interface Questions {
  variable: { ask: { key: string }; answer: { value?: string } };
  set_variable: {
    ask: { key: string; value: string; description?: string; isSecret?: boolean };
    answer: object;
  };
  /** `extra` is JSON text. */
  connection: {
    ask: { key: string };
    answer: { connection?: Omit<Connection, "extra"> & { extra: string | null } };
  };
  mask: { ask: { secret: string }; answer: object };
  /** For a mapped task in another scope, `value` is the list of its items' values, and `state` is their worst. */
  xcom: {
    ask: { taskId: string; key: string; mapIndex?: number; dagId?: string; includePriorDates?: boolean };
    answer: { state: string | null; isList: boolean; value?: unknown };
  };
  /** `value` is JSON text. */
  xcom_push: { ask: { key: string; value: string }; answer: object };
  previous_success: {
    ask: object;
    answer: {
      run?: { dataIntervalStart: string; dataIntervalEnd: string; startDate: string; endDate: string };
    };
  };
  /** Whether no later interval of the DAG's schedule has ended yet. */
  is_latest: { ask: object; answer: { isLatest: boolean } };
  /** Days are written as 2021-01-31. */
  is_business_day: { ask: { calendar: string; day: string }; answer: { isBusinessDay: boolean } };
  add_business_days: { ask: { calendar: string; day: string; days: number }; answer: { day: string } };
  group_tasks: { ask: { dagId: string; groupId: string }; answer: { taskIds: string[] } };
  asset_events: { ask: object; answer: { events: { uri: string; extra: unknown; timestamp: string }[] } };
  /** `conf` is JSON text. A retry that names no run id gets the run that an earlier try made. */
  trigger_run: {
    ask: {
      dagId: string;
      conf?: string;
      runId?: string;
      logicalDate?: string;
      ifExists: "fail" | "clear" | "keep";
      key?: string;
    };
    answer: { runId: string; existed: boolean };
  };
}

/** The runner's side of an attempt. */
export interface Host {
  signal: AbortSignal;
  /** The console's page for this attempt's log. */
  logUrl: string;
  ask<Name extends keyof Questions>(
    name: Name,
    question: Questions[Name]["ask"],
  ): Promise<Questions[Name]["answer"]>;
  /** Asks for more time between the abort signal and the kill. */
  expectCleanUp(): void;
  /** Keeps the options that held templates, as rendered, with the try. */
  keepRendered(fields: Record<string, unknown>): void;
}

export type CallbackEvent = "success" | "failure" | "retry" | "skip" | "sla_miss" | "late" | "approval";

/** The mail that a task's `email` asks for. It is queued apart from the callbacks, so neither repeats the other. */
export type MailEvent = "failure_email" | "retry_email";

export interface CallbackBrief extends RunBrief {
  event: CallbackEvent | MailEvent | "kill";
  /** Null for a callback of the DAG itself. */
  taskId: string | null;
  mapIndex: number;
  tryNumber: number;
  state: string | null;
  error: string | null;
  /** For a kill: those of the try that had deferred. For an approval, `savedState` is the request. */
  savedState?: unknown;
  firstStartedAt?: string | null;
}
