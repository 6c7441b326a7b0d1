import { connect } from "./builder.ts";
import type { TaskNode } from "./definition.ts";
import { linkable, nodeOf, type Linkable } from "./dependencies.ts";
import { output, type Output } from "./references.ts";
import { DagError } from "./site.ts";

export interface TeardownOptions {
  /** The tasks that this one undoes. They become setups. */
  setups?: Task | readonly Task[];
  /** Whether its failure fails the run. Default: false. */
  onFailureFailDagrun?: boolean;
}

/** A task that is in a DAG. It also stands for its result. */
export interface Task<Result = unknown> extends Output<Result>, Linkable {
  readonly taskId: string;
  /** What it pushed under this key. */
  xcom<Value = unknown>(key: string): Output<Value>;
  asSetup(): this;
  /** Runs once its upstream tasks have ended, however they did, provided that a setup succeeded. */
  asTeardown(options?: TeardownOptions): this;
}

function markTeardown(task: TaskNode, options: TeardownOptions): void {
  const { setups = [], onFailureFailDagrun = false, ...others } = options;
  if (Object.keys(others).length > 0 || typeof onFailureFailDagrun !== "boolean") {
    throw new DagError(
      `asTeardown() of task "${task.id}" takes { setups: tasks, onFailureFailDagrun: boolean }.`,
    );
  }
  task.isTeardown = true;
  task.onFailureFailDagrun = onFailureFailDagrun;
  for (const setup of [setups].flat().map(nodeOf)) {
    if ("tasks" in setup) throw new DagError(`Group "${setup.id}" can't be a setup. Name its tasks.`);
    setup.isSetup = true;
    connect(setup, task);
  }
}

export function handleOf<Result>(task: TaskNode): Task<Result> {
  const xcom = <Value>(key: string): Output<Value> =>
    output({ kind: "xcom", task, key, path: [], isOptional: false });
  const handle: Task<Result> = Object.assign(xcom<Result>("return_value"), linkable(task), {
    taskId: task.id,
    xcom,
    asSetup() {
      task.isSetup = true;
      return handle;
    },
    asTeardown(options: TeardownOptions = {}) {
      markTeardown(task, options);
      return handle;
    },
  });
  return handle;
}
