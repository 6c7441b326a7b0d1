// Values that a DAG's body can name but that exist only when a task runs.
import type { DateTime, Duration } from "luxon";
import type { Scope, TaskNode } from "./definition.ts";
import { formatPath, isPlainObject } from "./json.ts";
import { DagError } from "./site.ts";

export const SOURCE = Symbol("source");
declare const VALUE: unique symbol;
declare const CODE: unique symbol;

export interface XcomSource {
  kind: "xcom";
  task: TaskNode;
  key: string;
  path: string[];
  isOptional: boolean;
}

export type Source =
  | XcomSource
  | { kind: "variable"; key: string; fallback: string | undefined }
  | { kind: "item"; scope: Scope; path: string[] }
  | { kind: "literal"; value: unknown };

/** Stands for a value that is known when the task that takes it runs. */
export interface Reference<Value = unknown> {
  readonly [SOURCE]: Source;
  readonly [VALUE]?: () => Value;
}

export type FieldOf<Value> = unknown extends Value
  ? string | number
  : keyof NonNullable<Value> & (string | number);
export type ValueAt<Value, Field> = unknown extends Value
  ? Value
  : Exclude<NonNullable<Value>[Field & keyof NonNullable<Value>], undefined>;

/** A task's result, or a part of it. Passing it to another task makes an edge. */
export interface Output<Value = unknown> extends Reference<Value> {
  // Typed by `this`, so that an Output<string> is also an Output<unknown>.
  get<Whole, Field extends FieldOf<Whole>>(
    this: Reference<Whole>,
    field: Field,
  ): Output<ValueAt<Whole, Field>>;
  /** Gives undefined, and doesn't fail the consumer, when the task was skipped or failed or the field is absent. */
  optional(): Reference<Value | undefined>;
}

/** Text that is run, so only its author may write it: no reference can stand in for it. */
export type Code = string & { readonly [CODE]?: never };

type Opaque =
  | ((...args: never[]) => unknown)
  | Date
  | DateTime
  | Duration
  | RegExp
  | ReadonlyMap<unknown, unknown>
  | ReadonlySet<unknown>;

type Nested<Value> = Value extends Opaque
  ? Value
  : Value extends readonly (infer Element)[]
    ? number extends Value["length"]
      ? readonly Input<Element>[]
      : Inputs<Value>
    : Value extends object
      ? Inputs<Value>
      : Value;

/** A value, a reference to one, or a list or object with references inside. */
export type Input<Value> = unknown extends Value
  ? Value
  : [Value] extends [string | undefined]
    ? typeof CODE extends keyof NonNullable<Value>
      ? Value
      : Value | Reference<Value>
    : Nested<Value> | Reference<Value>;

export type Inputs<Values> = { [Key in keyof Values]: Input<Values[Key]> };

export function sourceOf(value: unknown): Source | undefined {
  const mayBeOne = (typeof value === "object" && value !== null) || typeof value === "function";
  return mayBeOne ? (value as Partial<Reference>)[SOURCE] : undefined;
}

export function describeSource(source: Source): string {
  if (source.kind === "variable") return `variable("${source.key}")`;
  if (source.kind === "literal") return "literal(...)";
  const part = source.path.length > 0 ? `${formatPath(source.path)} of ` : "";
  if (source.kind === "item") return `${part}the mapped item`;
  return `${part}the ${source.key === "return_value" ? "output" : `XCom "${source.key}"`} of task "${source.task.id}"`;
}

/** The template expression that gives the same value. */
export function expressionFor(source: Source): string {
  if (source.kind === "variable") return `var.value.get(${JSON.stringify(source.key)})`;
  if (source.kind === "literal") return JSON.stringify(source.value);
  const path = source.path.map((step) => `[${/^\d+$/.test(step) ? step : JSON.stringify(step)}]`).join("");
  if (source.kind === "item") return `map_item${path}`;
  const key = source.key === "return_value" ? "" : `, key=${JSON.stringify(source.key)}`;
  return `ti.xcom_pull(task_ids=${JSON.stringify(source.task.id)}${key})${path}`;
}

export const ORDER_ADVICE = "In place of a >> b, write a.before(b) or chain(a, b).";

export function refuseEarlyUse(source: Source, hint?: string): never {
  const asOrder = source.kind === "xcom" && hint === "number" ? ` ${ORDER_ADVICE}` : "";
  const inTask =
    source.kind === "variable" ? ` Inside a task, use await context().variable("${source.key}").` : "";
  throw new DagError(
    `The value of ${describeSource(source)} isn't known here, so it can't be turned into text or a number. ` +
      "Pass it whole, as a task's argument or in an option such as env, " +
      `or write the template {{ ${expressionFor(source)} }}.${inTask}${asOrder}`,
  );
}

function reference<Value>(source: Source): Reference<Value> {
  const refuse = (hint?: string): never => refuseEarlyUse(source, hint);
  const guards = { [Symbol.toPrimitive]: refuse, toString: refuse, toJSON: refuse };
  return { [SOURCE]: source, ...guards };
}

/** What `await` and luxon ask of any object, to learn its kind. */
const PROBE = /^(then|isLuxon\w+)$/;

/** Types are not checked at load, and without this `rows.count` would quietly pass undefined to a task. */
export function refusingFields<Handle extends object>(source: XcomSource, handle: Handle): Handle {
  function refuseLoop(): never {
    throw new DagError(
      `The elements of ${describeSource(source)} aren't known while the DAG loads. ` +
        "To run a task for each, write task(id, fn).map(list).",
    );
  }
  return new Proxy(handle, {
    get(target, key): unknown {
      if (key === Symbol.iterator) return refuseLoop;
      if (typeof key === "symbol" || key in target || PROBE.test(key)) return Reflect.get(target, key);
      if (key === "map" || key === "forEach") refuseLoop();
      throw new DagError(
        `There is no .${key} on ${describeSource(source)}, whose value isn't known here. ` +
          `To pass a field of it to a task, write .get(${JSON.stringify(key)}).`,
      );
    },
  });
}

export function output<Value>(source: XcomSource): Output<Value> {
  const handle = Object.assign(reference<Value>(source), {
    get: (field: string | number) => output<never>({ ...source, path: [...source.path, String(field)] }),
    optional: () => reference<Value>({ ...source, isOptional: true }),
  });
  return refusingFields(source, handle);
}

/** A variable's value, read when the task that takes it runs. Without a fallback, an unset one fails that task. */
export function variable(key: string, fallback?: string): Reference<string> {
  return reference({ kind: "variable", key, fallback });
}

/** Passes a value on as it is, with no template in it rendered. */
export function literal<Value>(value: Value): Reference<Value> {
  return reference({ kind: "literal", value });
}

export type Path = (string | number)[];

/** Copies plain objects and arrays, with everything else in them replaced by what `replace` gives. */
export function mapLeaves(root: unknown, replace: (leaf: unknown, path: Readonly<Path>) => unknown): unknown {
  const path: Path = [];
  let copies: Map<unknown, object> | undefined;

  function visit(value: unknown): unknown {
    if (sourceOf(value) || !(Array.isArray(value) || isPlainObject(value))) return replace(value, path);
    const known = copies?.get(value);
    if (known) return known;
    const copy = Array.isArray(value) ? [...(value as unknown[])] : { ...value };
    (copies ??= new Map()).set(value, copy);
    for (const [key, member] of Array.isArray(copy) ? copy.entries() : Object.entries(copy)) {
      path.push(key);
      Reflect.set(copy, key, visit(member));
      path.pop();
    }
    copies.delete(value);
    return copy;
  }
  return visit(root);
}

export function sourcesIn(value: unknown): Source[] {
  const sources: Source[] = [];
  mapLeaves(value, (leaf) => {
    const source = sourceOf(leaf);
    if (source) sources.push(source);
  });
  return sources;
}
