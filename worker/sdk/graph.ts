// A compiled DAG: plain JSON, and the same for the same source. Durations are milliseconds and times are ISO text.
import type { CallbackEvent, MailEvent } from "./attempt.ts";
import type { Alarms } from "./lateness.ts";
import type { Overlap } from "./options.ts";
import type { ScheduleSpec } from "./schedule.ts";

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

export type TriggerRule =
  | "all_success"
  | "all_failed"
  | "all_done"
  | "all_done_min_one_success"
  | "all_skipped"
  | "one_success"
  | "one_failed"
  | "one_done"
  | "none_failed"
  | "none_failed_min_one_success"
  | "none_skipped"
  | "always";

export interface Docs {
  docMd?: string;
  doc?: string;
  docJson?: string;
  docYaml?: string;
}

export type ParamType = "string" | "number" | "integer" | "boolean" | "array" | "object" | "null";

/** JSON Schema's keywords, with its meanings. A param with no default must be in a run's conf. */
export interface GraphParam {
  name: string;
  default?: Json;
  type?: ParamType[];
  enum?: Json[];
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
  format?: "date" | "date-time" | "time" | "multiline";
  items?: { type: ParamType };
  minItems?: number;
  maxItems?: number;
  examples?: Json[];
  title?: string;
  description?: string;
}

export type Expansion =
  | { list: Json[] }
  | { taskId: string; key: string; path: string[] }
  | { zip: Expansion[] }
  | { cross: Expansion[] };

export interface GraphKeyLimit {
  /** Starts with "params" or "item". */
  path: string[];
  max: number;
}

export interface GraphTask {
  taskId: string;
  position: number;
  operator: string;
  triggerRule: TriggerRule | "all_done_setup_success";
  isEmpty: boolean;
  /** The weight after the weight rule. */
  priority: number;
  queue: string;
  pool: string;
  poolSlots: number;
  /** Taken together with `pool`. No name is there twice. */
  otherPools: { name: string; slots: number }[];
  rateLimit: { starts: number; perMs: number } | null;
  limitPerKey: GraphKeyLimit | null;
  maxActiveTisPerDag: number | null;
  maxActiveTisPerDagrun: number | null;
  retries: number;
  lostWorkerRetries: number;
  retryDelayMs: number;
  retryBackoff: boolean;
  maxRetryDelayMs: number | null;
  executionTimeoutMs: number | null;
  needsFreshRunner: boolean;
  /** The executorConfig of a task that runs in a pod. */
  pod?: object;
  dependsOnPast: boolean;
  waitForDownstream: boolean;
  startDate: string | null;
  endDate: string | null;
  isSetup: boolean;
  isTeardown: boolean;
  decidesRun: boolean;
  /** The id of the first of the tasks that are mapped together with this one. */
  scopeId: string | null;
  /** Only on the task whose id is the scope's. */
  expansion: Expansion | null;
  inputIds: string[];
  directCount: number;
  requiredCount: number;
  /** Holds `sla_miss` when the task has an sla and it or its DAG has `onSlaMiss`, and `kill` for an `onKill`. */
  callbacks: (CallbackEvent | MailEvent | "kill")[];
  slaMs: number | null;
  outlets: string[];
  /** The DAGs that it starts and waits for, where their ids are known at load. */
  triggersDagId?: string;
  awaitsDagId?: string;
  groupId: string | null;
  owner: string;
  docs: Docs;
}

/** A DAG can have a million, so each says only how it differs from a plain one. */
export interface GraphEdge {
  upstreamId: string;
  downstreamId: string;
  isIndirect?: true;
  isRequired?: true;
  isSetup?: true;
  isPerItem?: true;
  label?: string;
}

export interface GraphGroup {
  groupId: string;
  parentId: string | null;
  isMapped: boolean;
  tooltip: string | null;
  maxActiveTasks: number | null;
  retries: number;
  retryDelayMs: number;
}

export interface DagGraph {
  dagId: string;
  /** The line of the loaded file that leads to the `dag()` call, as the process's stack traces number it. */
  line: number | null;
  schedule: ScheduleSpec;
  maxActiveRuns: number;
  limitPerKey: GraphKeyLimit | null;
  overlap: Overlap;
  maxActiveTasks: number | null;
  runTimeoutMs: number | null;
  alarms: Alarms | null;
  callbacks: CallbackEvent[];
  dependsOnPast: boolean;
  hasDatedTasks: boolean;
  hasSlas: boolean;
  /** Null leaves it to the installation's setting. */
  pausedOnCreation: boolean | null;
  owner: string;
  tags: string[];
  description: string | null;
  docs: Docs;
  params: GraphParam[];
  /** Globs of the data files to store with the version, as the author wrote them. */
  files: string[];
  /** Relative paths of the script files that options name. Each must exist, and is a template. */
  scripts: { path: string; taskId: string; isVerbatim?: boolean }[];
  groups: GraphGroup[];
  tasks: GraphTask[];
  edges: GraphEdge[];
}
