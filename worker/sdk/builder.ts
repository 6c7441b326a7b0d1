// The DAG whose body is running, and the recording of its tasks and edges.
import type { Behaviour, DagDefinition, GroupNode, Scope, TaskNode, Values } from "./definition.ts";
import { isPlainObject, preview } from "./json.ts";
import type { TaskOptions } from "./options.ts";
import { mapLeaves, sourcesIn } from "./references.ts";
import { DagError, taskSite } from "./site.ts";
import { count } from "./sizes.ts";

export interface Frame {
  dag: DagDefinition;
  group: GroupNode | null;
  prefix: string;
  defaults: TaskOptions;
  scope: Scope | null;
}

let current: Frame | undefined;

export function openFrame(): Frame | undefined {
  return current;
}

export function requireFrame(subject: string): Frame {
  if (current) return current;
  throw new DagError(
    `${subject} was used outside a DAG's body. Move it into dag("id", { ... }, () => { ... }).`,
  );
}

export function withFrame<Result>(frame: Frame, subject: string, body: () => Result): Result {
  const outer = current;
  current = frame;
  try {
    const result = body();
    if (!(result instanceof Promise)) return result;
    result.catch(() => undefined);
    throw new DagError(
      `The body of ${subject} is async, so tasks after an await would be lost. Await at the top of the file.`,
    );
  } finally {
    current = outer;
  }
}

/** Refuses the arguments that nothing could be recorded from. The compiler checks the rest. */
export function checkCall(
  name: string,
  id: unknown,
  options: unknown,
  body: unknown = () => undefined,
): void {
  if (typeof id !== "string")
    throw new DagError(`${name}() takes an id first, as text. It got ${preview(id)}.`);
  if (typeof body !== "function") {
    const order = name === "dag" ? "id, options, function" : "id, function, options";
    throw new DagError(
      `${name}("${id}") got ${preview(body)} in place of a function. Write ${name}(${order}).`,
    );
  }
  if (!isPlainObject(options)) {
    throw new DagError(`The options of ${name}("${id}") must be an object. It got ${preview(options)}.`);
  }
}

export function connect(upstream: TaskNode, downstream: TaskNode, label: string | null = null): void {
  if (upstream.dag !== downstream.dag) {
    throw new DagError(
      `Task "${downstream.id}" of DAG "${downstream.dag.dagId}" can't follow task "${upstream.id}" of ` +
        `DAG "${upstream.dag.dagId}". To wait for another DAG, use externalTaskSensor or an asset.`,
    );
  }
  if (!downstream.upstream.has(upstream)) count(upstream.dag, "edges");
  upstream.downstream.set(downstream, label ?? upstream.downstream.get(downstream) ?? null);
  downstream.upstream.add(upstream);
}

export function addTask(ownId: string, behaviour: Behaviour, options: Values, args: unknown[]): TaskNode {
  const { dag, group, prefix, defaults, scope } = requireFrame(`Task "${ownId}"`);
  count(dag, "tasks");
  // Copied, so that a loop may reuse and change one object.
  const given = mapLeaves([options, args], (leaf) => leaf) as [Values, unknown[]];
  const task: TaskNode = {
    dag,
    id: prefix + ownId,
    ownId,
    site: taskSite(dag),
    behaviour,
    options: given[0],
    defaults,
    args: given[1],
    group,
    scope,
    upstream: new Set(),
    downstream: new Map(),
    isSetup: false,
    isTeardown: false,
    onFailureFailDagrun: false,
  };
  dag.tasks.push(task);
  dag.tasksById.set(task.id, task);
  scope?.tasks.push(task);
  for (let outer = group; outer; outer = outer.parent) outer.tasks.add(task);
  for (const source of sourcesIn(given)) if (source.kind === "xcom") connect(source.task, task);
  return task;
}
