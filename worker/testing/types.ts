import type { ImportError } from "../loader/report.ts";
import type { Moment } from "../sdk/schedule.ts";

export type { ImportError };

export interface LogLine {
  /** The task's id, as `id[3]` for a mapped item. Null in a callback of the DAG itself. */
  task: string | null;
  tryNumber: number;
  /** The event, when a callback printed the line. */
  callback?: string;
  line: string;
}

export interface LoadOptions {
  /** Lets runs use the project's secrets backend and the variables and connections of the environment, which come first. */
  projectSecrets?: boolean;
}

/** A business calendar that covers every date. Days are written year first. */
export interface TestCalendar {
  holidays?: string[];
  /** Weekend days that are worked. */
  workdays?: string[];
  /** Monday is 1. Default: [6, 7]. */
  weekend?: number[];
}

/** An object approves, unless `reject` is set. */
export type Verdict =
  "approve" | "reject" | { answers?: Record<string, unknown>; comment?: string; reject?: boolean };

export interface RunOptions {
  /** An object, or its JSON text. */
  conf?: Record<string, unknown> | string;
  /** Text is read in the DAG's zone. Default: now. */
  logicalDate?: Moment;
  /** All that the run can see. Values other than text are stored as JSON. */
  variables?: Record<string, unknown>;
  /** All that the run can see: each a URI, or an object with Airflow's fields (`conn_type`, `host` ...). */
  connections?: Record<string, string | object>;
  /** Keys of `variables` that are secrets although their names don't say so. */
  secretVariables?: string[];
  /** All the business calendars that the run can see, by name. */
  calendars?: Record<string, TestCalendar>;
  /** By task id, or `id[3]` for one mapped item. An approval that is left out waits for its deadline. */
  approvals?: Record<string, Verdict>;
  /** Keeps the earlier runs, for sensors on other DAGs and `dependsOnPast`. */
  keepHistory?: boolean;
  /** Sits out retry delays and sensors' intervals. By default the clock jumps over them. */
  realTime?: boolean;
  /** Called with each line as it comes. */
  onLog?: (line: LogLine) => void;
  /** Kills the run's tasks, and rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface DagRunOptions extends RunOptions {
  /** Starts the run by these events and not by hand. They must meet the DAG's condition. */
  assetEvents?: AssetEvent[];
}

export interface TaskRunOptions extends RunOptions {
  /** What other tasks returned, by id. For a mapped task give the list, but inside its own group the one item's result. */
  upstream?: Record<string, unknown>;
  /** Which item of a mapped task. */
  mapIndex?: number;
}

export interface AssetEvent {
  uri: string;
  extra?: Record<string, unknown>;
}

export type EndState = "success" | "failed" | "skipped" | "upstream_failed";

/** Each record is by task id, as `id[3]` for a mapped item. */
export interface DagRun {
  runId: string;
  state: "success" | "failed";
  /** Why it failed, when it ran out of time. */
  error?: string;
  states: Record<string, EndState>;
  results: Record<string, unknown>;
  /** By task, then by key. */
  xcoms: Record<string, Record<string, unknown>>;
  errors: Record<string, string>;
  tries: Record<string, number>;
  /** The lines of all tries. */
  logs: Record<string, string[]>;
  callbacks: { task: string | null; event: string; error?: string; log: string[] }[];
  /** Those that its tasks emitted. */
  assetEvents: AssetEvent[];
  /** Those that its tasks triggered. */
  triggeredRuns: { dagId: string; conf: Record<string, unknown> }[];
}

export interface TaskRun {
  state: EndState;
  result: unknown;
  xcoms: Record<string, unknown>;
  error?: string;
  tries: number;
  log: string[];
}

/** Loaded DAGs, with an engine of their own. Calls are served one at a time. */
export interface TestDags extends AsyncDisposable {
  dagIds: string[];
  importErrors: ImportError[];
  /** Resolves when the run and its callbacks have ended, whether or not it succeeded. */
  run(dagId: string, options?: DagRunOptions): Promise<DagRun>;
  /** Makes one try of a task, whatever its upstream tasks and trigger rule. */
  runTask(dagId: string, taskId: string, options?: TaskRunOptions): Promise<TaskRun>;
  /** A task's options, and its function's `args`, as it would get them. Nothing runs. */
  render(dagId: string, taskId: string, options?: TaskRunOptions): Promise<Record<string, unknown>>;
  /** Runs SQL on the throw-away database, such as a query of the `millrace` views. */
  query<Row = Record<string, unknown>>(text: string, values?: unknown[]): Promise<Row[]>;
  close(): Promise<void>;
}
