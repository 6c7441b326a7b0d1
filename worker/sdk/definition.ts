// What dag() records. Nothing here has been checked: that is the compiler's job.
import type { Context } from "./context.ts";
import type { OptionSpec } from "./option-specs.ts";
import type { DagOptions, GroupOptions, TaskOptions } from "./options.ts";
import type { Site } from "./site.ts";
import type { Tally } from "./sizes.ts";

export type Values = Record<string, unknown>;

export interface DagDefinition {
  readonly dagId: string;
  readonly options: DagOptions;
  readonly site: Site;
  /** In order of definition, repeated ids included. */
  readonly tasks: TaskNode[];
  readonly tasksById: Map<string, TaskNode>;
  readonly groups: GroupNode[];
  /** Task functions that were defined in the body and have not been called. */
  readonly uncalled: Set<{ id: string; site: Site }>;
  readonly tally: Tally;
  /** Shared by the DAGs of one file. */
  readonly fileTally: Tally;
}

/** What a kind of task takes and does. */
export interface Behaviour {
  name: string;
  options: Record<string, OptionSpec>;
  /** How its result steers the run. An empty task has nothing to run. */
  flow?: "branch" | "shortCircuit" | "empty";
  validate?(options: Values): void;
  execute(options: Values, context: Context, args: unknown[]): unknown;
  onKill?(state: unknown, context: Context): unknown;
}

export interface TaskNode {
  readonly dag: DagDefinition;
  readonly id: string;
  /** The id as written, before any group's prefix. */
  readonly ownId: string;
  readonly site: Site;
  readonly behaviour: Behaviour;
  /** As written: the options of every task mixed with its operator's. */
  readonly options: TaskOptions & Values;
  readonly defaults: TaskOptions;
  readonly args: unknown[];
  readonly group: GroupNode | null;
  readonly scope: Scope | null;
  readonly upstream: Set<TaskNode>;
  /** With each edge's label. */
  readonly downstream: Map<TaskNode, string | null>;
  isSetup: boolean;
  isTeardown: boolean;
  onFailureFailDagrun: boolean;
}

export interface GroupNode {
  readonly id: string;
  readonly ownId: string;
  readonly site: Site;
  readonly options: GroupOptions;
  readonly parent: GroupNode | null;
  readonly isMapped: boolean;
  /** Those of nested groups too. */
  readonly tasks: Set<TaskNode>;
  /** What it was put after, which an empty group hands on. */
  readonly upstream: Set<TaskNode>;
}

/** Tasks that are mapped together over one list. */
export interface Scope {
  readonly list: unknown;
  readonly tasks: TaskNode[];
}
