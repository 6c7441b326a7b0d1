// Tasks made of the author's own functions.
import { addTask, checkCall, openFrame } from "./builder.ts";
import type { Behaviour, Values } from "./definition.ts";
import { handleOf, type Task } from "./handle.ts";
import { mapOver, type Mappable } from "./mapping.ts";
import { mergeOptions, type TaskOptions } from "./options.ts";
import type { Inputs } from "./references.ts";
import { poll, SENSOR_OPTIONS, type Met, type SensorOptions } from "./sensor.ts";
import { DagError, taskSite } from "./site.ts";

type Prefixes<Args extends unknown[]> = Args extends []
  ? []
  : number extends Args["length"]
    ? Partial<Inputs<Args>>
    : Required<Args> extends [...infer Shorter, unknown]
      ? Inputs<Args> | Prefixes<Shorter>
      : [];

type Remaining<Args extends unknown[], Given> = Given extends [unknown, ...infer More]
  ? Args extends [unknown?, ...infer Rest]
    ? Remaining<Rest, More>
    : Args
  : Args;

type ListFor<Args extends unknown[]> = Args extends [unknown, unknown, ...unknown[]]
  ? "Fix the leading arguments with partial(), or take one tuple from zip() or cross()"
  : Mappable<Args extends [] ? unknown : Args[0]>;

/** Calling it adds the task to the DAG. Arguments are values or other tasks' outputs, which make the edges. */
export interface TaskDefinition<Args extends unknown[], Result, Options = TaskOptions> {
  (...args: Inputs<Args>): Task<Result>;
  /** The same function under another id or with other options. */
  with(changes: Options & { id?: string }): TaskDefinition<Args, Result, Options>;
  /** Fixes the leading arguments. */
  partial<Given extends Prefixes<Args> & unknown[]>(
    ...args: Given
  ): TaskDefinition<Remaining<Args, Given>, Result, Options>;
  /** Adds the task with one instance for each element, which is its last argument. */
  map(list: ListFor<Args>): Task<Result[]>;
}

type Body = (...args: never[]) => unknown;

function definitionOf(id: string, behaviour: Behaviour, options: Values, fixed: unknown[]): unknown {
  const dag = openFrame()?.dag;
  const entry = dag && { id, site: taskSite(dag) };
  if (entry) dag.uncalled.add(entry);
  const markUsed = (): unknown => entry && dag.uncalled.delete(entry);

  function call(...args: unknown[]): Task {
    markUsed();
    return handleOf(addTask(id, behaviour, options, [...fixed, ...args]));
  }

  const refuse = (advice: string) => (): never => {
    throw new DagError(`Task "${id}" ${advice}`);
  };
  const callFirst = refuse(`is only a definition. Call it first, as in task("${id}", fn)().after(other).`);

  return Object.assign(call, {
    after: callFirst,
    before: callFirst,
    asSetup: callFirst,
    asTeardown: callFirst,
    valueOf: callFirst,
    expand: refuse("has no expand(). In Millrace it is map(list), or map(cross(a, b)) for several lists."),
    override: refuse("has no override(). In Millrace it is with({ id, ...options })."),
    with(changes: Values) {
      markUsed();
      checkCall("with", changes?.id ?? id, changes);
      const { id: newId = id, ...changed } = changes;
      return definitionOf(newId as string, behaviour, mergeOptions(options, changed), fixed);
    },
    partial(...args: unknown[]) {
      markUsed();
      return definitionOf(id, behaviour, options, [...fixed, ...args]);
    },
    map: (list: unknown) => mapOver(`Task "${id}"`, list, call),
  });
}

function define<Definition>(
  id: string,
  body: Body,
  options: object,
  kind: Omit<Behaviour, "execute"> & Partial<Behaviour>,
): Definition {
  checkCall(kind.name, id, options, body ?? null);
  const behaviour: Behaviour = { execute: (_options, _context, args) => body(...(args as never[])), ...kind };
  return definitionOf(id, behaviour, { ...options }, []) as Definition;
}

/** Defines a task. What the function returns is its XCom. */
export function task<Args extends unknown[], Result>(
  id: string,
  body: (...args: Args) => Result,
  options: TaskOptions = {},
): TaskDefinition<Args, Awaited<Result>> {
  return define(id, body, options, { name: "task", options: {} });
}

/** The id of a direct child or a group, a list of them, or nothing. */
export type BranchChoice = string | readonly string[] | null | undefined;

/** Defines a task that chooses which of its direct children run. The others are skipped. */
export function branch<Args extends unknown[], Result extends BranchChoice | Promise<BranchChoice>>(
  id: string,
  body: (...args: Args) => Result,
  options: TaskOptions = {},
): TaskDefinition<Args, Awaited<Result>> {
  return define(id, body, options, { name: "branch", options: {}, flow: "branch" });
}

export interface ShortCircuitOptions extends TaskOptions {
  /** True (default) skips every task downstream. False skips the direct children, and trigger rules decide the rest. */
  ignoreDownstreamTriggerRules?: boolean;
}

/** Defines a task that skips what comes after it when its function returns something false or empty. */
export function shortCircuit<Args extends unknown[], Result>(
  id: string,
  body: (...args: Args) => Result,
  options: ShortCircuitOptions = {},
): TaskDefinition<Args, Awaited<Result>, ShortCircuitOptions> {
  return define(id, body, options, {
    name: "shortCircuit",
    options: { ignoreDownstreamTriggerRules: { kind: "boolean" } },
    flow: "shortCircuit",
  });
}

/** Defines a task that calls its function until it returns something true, and holds no slot in between. */
export function sensor<Args extends unknown[], Result>(
  id: string,
  check: (...args: Args) => Result,
  options: SensorOptions & TaskOptions = {},
): TaskDefinition<Args, Met<Awaited<Result>>, SensorOptions & TaskOptions> {
  return define(id, check, options, {
    name: "sensor",
    options: SENSOR_OPTIONS,
    execute: (given, context, args) => poll(given, context, () => check(...(args as Args))),
  });
}
