import { connect, openFrame, requireFrame, withFrame } from "./builder.ts";
import type { Scope, TaskNode } from "./definition.ts";
import { rootsOf } from "./dependencies.ts";
import { describeSource, expressionFor, refuseEarlyUse, SOURCE, sourceOf } from "./references.ts";
import type { FieldOf, Reference, ValueAt } from "./references.ts";
import { DagError } from "./site.ts";

const LISTS = Symbol("lists");
declare const ELEMENT: unique symbol;
const WIDEST_DESTRUCTURING = 32;

/** Lists joined by `zip` or `cross`. */
export interface Combination<Element = unknown> {
  readonly [LISTS]: { kind: "zip" | "cross"; lists: unknown[] };
  readonly [ELEMENT]?: () => Element;
}

export type Mappable<Element> = readonly Element[] | Reference<readonly Element[]> | Combination<Element>;

type Lists<Elements> = { [Index in keyof Elements]: Mappable<Elements[Index]> };

/** Stands for the element of a mapped instance. Its fields are items too, and in a template literal it is a template. */
export type Item<Value> = Reference<Value> & {
  get<Field extends FieldOf<Value>>(field: Field): Item<ValueAt<Value, Field>>;
} & (Value extends object ? { readonly [Field in keyof Value]-?: Item<Value[Field]> } : unknown);

/** Maps over `[a[0], b[0]]`, `[a[1], b[1]]` and so on, as far as the shortest list goes. */
export function zip<Elements extends [unknown, ...unknown[]]>(
  ...lists: Lists<Elements>
): Combination<Elements> {
  return { [LISTS]: { kind: "zip", lists } };
}

/** Maps over every combination of one element from each list. The last list varies fastest. */
export function cross<Elements extends [unknown, ...unknown[]]>(
  ...lists: Lists<Elements>
): Combination<Elements> {
  return { [LISTS]: { kind: "cross", lists } };
}

export function combinationOf(list: unknown): Combination[typeof LISTS] | undefined {
  return sourceOf(list) ? undefined : (list as Partial<Combination> | null | undefined)?.[LISTS];
}

/** The tasks whose results a list is made of. */
export function producersOf(list: unknown): TaskNode[] {
  const source = sourceOf(list);
  return source?.kind === "xcom" ? [source.task] : (combinationOf(list)?.lists.flatMap(producersOf) ?? []);
}

function itemOf<Value>(scope: Scope, path: string[]): Item<Value> {
  const source = { kind: "item", scope, path } as const;
  const get = (field: string | number): Item<unknown> => itemOf(scope, [...path, String(field)]);
  // As a template it is quoted like any other value, and it is never rendered a second time.
  const toTemplate = (hint: string): string =>
    hint === "string" && openFrame()?.scope === scope
      ? `{{ ${expressionFor(source)} }}`
      : refuseEarlyUse(source);
  const refuseComputing = (): never => {
    throw new DagError(
      `Nothing can be computed from ${describeSource(source)} while the DAG loads. ` +
        "Do it in a task's function, or with a filter: {{ map_item | upper }}.",
    );
  };
  const members: Record<string | symbol, unknown> = {
    [SOURCE]: source,
    [Symbol.toPrimitive]: toTemplate,
    *[Symbol.iterator]() {
      for (let index = 0; index < WIDEST_DESTRUCTURING; index++) yield get(index);
      refuseComputing();
    },
    get,
    toJSON: () => refuseEarlyUse(source),
    then: undefined,
  };
  return new Proxy(refuseComputing, {
    get: (_target, key) => (typeof key === "symbol" || Object.hasOwn(members, key) ? members[key] : get(key)),
  }) as unknown as Item<Value>;
}

/** Runs `body`, and maps the tasks that it adds over the list, together. */
export function mapOver<Element, Result>(
  subject: string,
  list: unknown,
  body: (item: Item<Element>) => Result,
): Result {
  const frame = requireFrame(subject);
  if (frame.scope) {
    throw new DagError(
      `${subject} is mapped inside a mapped group, and mapping doesn't nest. Map once, over cross(a, b) or a flat list.`,
    );
  }
  const scope: Scope = {
    list: Array.isArray(list) ? [...(list as unknown[])] : list,
    tasks: [],
  };
  const result = withFrame({ ...frame, scope }, subject, () => body(itemOf(scope, [])));
  if (scope.tasks.length === 0) throw new DagError(`${subject} is mapped, but has no tasks.`);
  const roots = rootsOf(new Set(scope.tasks));
  for (const producer of producersOf(list)) for (const root of roots) connect(producer, root);
  return result;
}
