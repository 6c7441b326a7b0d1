import { addTask, checkCall } from "./builder.ts";
import type { Context } from "./context.ts";
import type { Behaviour, Values } from "./definition.ts";
import { handleOf, type Task } from "./handle.ts";
import { mapOver, type Item, type Mappable } from "./mapping.ts";
import type { OptionSpec } from "./option-specs.ts";
import type { TaskOptions } from "./options.ts";
import type { Inputs } from "./references.ts";

export interface OperatorSpec<Options, Result> {
  /** Shown as the task's kind. */
  name: string;
  options: { [Name in keyof Options]-?: OptionSpec };
  /** "branch": the result names the children to follow. "shortCircuit": a false result skips what comes after. */
  flow?: Behaviour["flow"];
  /** Throws if the options don't fit together. Runs at load unless one has a reference or a template, and before each try. */
  validate?(options: Options): void;
  /** Gets the options with references filled in and templates rendered. What it returns is the task's XCom. */
  execute(options: Options, context: Context): Result | Promise<Result>;
  /**
   * Cancels the remote work of a try that has deferred and is then cleared, marked, cancelled or timed out. It gets the
   * `state` of the last `defer()`, and that try's context. It runs as a callback does, so perhaps more than once.
   */
  onKill?(state: unknown, context: Context): unknown;
}

type Given<Options> = Inputs<Options> & TaskOptions;

export interface Operator<Options, Result> {
  (
    id: string,
    ...options: Partial<Options> extends Options ? [Given<Options>?] : [Given<Options>]
  ): Task<Result>;
  /** One instance for each element. `options` is called once, at load, with a stand-in for the element. */
  map<Element>(
    id: string,
    list: Mappable<Element>,
    options: (item: Item<Element>) => Given<Options>,
  ): Task<Result[]>;
}

/** Makes a kind of task, used like `bash`. */
export function defineOperator<Options extends object, Result = void>(
  spec: OperatorSpec<Options, Result>,
): Operator<Options, Result> {
  function add<Value>(id: string, options: unknown = {}): Task<Value> {
    checkCall(spec.name, id, options);
    return handleOf(addTask(id, spec as Behaviour, options as Values, []));
  }

  const map: Operator<Options, Result>["map"] = (id, list, options) => {
    checkCall(`${spec.name}.map`, id, {}, options ?? null);
    return mapOver(`Task "${id}"`, list, (item: Parameters<typeof options>[0]) => add(id, options(item)));
  };
  return Object.assign(add<Result>, { map });
}
