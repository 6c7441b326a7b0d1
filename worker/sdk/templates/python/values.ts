import { fail, TemplateError } from "../errors.ts";
import { Fragment } from "../fragment.ts";

/**
 * Python's values: an int is a bigint, a float a number, and a tuple a frozen array.
 * Templates see nothing else, so no JavaScript property is ever within their reach.
 */
export type Value =
  null | boolean | bigint | number | string | Value[] | Dict | Callable | PyObject | Fragment | Undefined;
export type Dict = Map<Value, Value>;
export type Keywords = Map<string, Value>;
export type Awaitable<T> = T | Promise<T>;
export type Callable = (args: Value[], keywords: Keywords) => Awaitable<Value>;

/** Anything that is not plain data. It shows only what `attribute` hands out. */
export abstract class PyObject {
  abstract readonly type: string;
  abstract attribute(name: string): Awaitable<Value | undefined>;
  call?: Callable;
  /** `this operator other`, or the reverse when reflected; undefined if the two don't combine. */
  operate?(operator: string, other: Value, reflected: boolean): Value | undefined;
  compare?(other: Value): number | undefined;
  format?(spec: string): string;
  isTrue?(): boolean;
  /** What a DAG's own macros and filters receive. */
  toHost?(): unknown;

  text(): string {
    return `<${this.type}>`;
  }

  repr(): string {
    return this.text();
  }
}

/** A name that has no value. It can be tested or defaulted; any other use fails with its reason. */
export class Undefined {
  readonly reason: string;
  /** What an inline `if` without `else` gives, which prints as nothing. */
  readonly isSilent: boolean;

  constructor(reason: string, isSilent = false) {
    this.reason = reason;
    this.isSilent = isSilent;
  }
}

/** A value about to be used: refuses a missing one, and reads a fragment as its text. */
export function resolve(value: Value | undefined): Exclude<Value, Fragment | Undefined> {
  if (value === undefined) fail("a required argument is missing");
  if (value instanceof Fragment) return value.text;
  if (!(value instanceof Undefined)) return value;
  if (value.isSilent) return "";
  throw new TemplateError("UndefinedError", value.reason);
}

export function tuple(items: Value[]): Value[] {
  return Object.freeze(items) as Value[];
}

export const TUPLE_FIELDS = new WeakMap<Value[], Record<string, Value>>();

/** A tuple whose items can also be read by name. */
export function namedTuple(fields: Record<string, Value>): Value[] {
  const items = tuple(Object.values(fields));
  TUPLE_FIELDS.set(items, fields);
  return items;
}

export function isTuple(value: Value): boolean {
  return Array.isArray(value) && Object.isFrozen(value);
}

const PRIMITIVE_TYPES: Record<string, string> = {
  boolean: "bool",
  bigint: "int",
  number: "float",
  string: "str",
};

export function typeName(given: Value): string {
  const value = resolve(given);
  if (value === null) return "None";
  if (Array.isArray(value)) return isTuple(value) ? "tuple" : "list";
  if (value instanceof Map) return "dict";
  return value instanceof PyObject ? value.type : (PRIMITIVE_TYPES[typeof value] ?? "function");
}

export function isTrue(given: Value | undefined): boolean {
  const value = resolve(given ?? null);
  if (Array.isArray(value)) return value.length > 0;
  if (value instanceof Map) return value.size > 0;
  if (value instanceof PyObject) return value.isTrue?.() ?? true;
  return Boolean(value) || Number.isNaN(value);
}

export function isNumeric(value: Value): value is boolean | bigint | number {
  return typeof value === "bigint" || typeof value === "number" || typeof value === "boolean";
}

export function asText(given: Value | undefined): string {
  const value = resolve(given);
  return typeof value === "string" ? value : fail(`expected a str, but got ${typeName(value)}`);
}

export function asInteger(given: Value | undefined): number {
  const value = resolve(given);
  if (typeof value === "bigint" || typeof value === "boolean") return Number(value);
  return fail(`expected an int, but got ${typeName(value)}; convert it with | int`);
}

export function asNumber(given: Value | undefined): number {
  const value = resolve(given);
  return isNumeric(value)
    ? Number(value)
    : fail(`expected a number, but got ${typeName(value)}; convert it with | float`);
}

export function asDict(given: Value | undefined): Dict {
  const value = resolve(given);
  return value instanceof Map ? value : fail(`expected a dict, but got ${typeName(value)}`);
}

/** What a loop would see, as a new list. */
export function asItems(given: Value | undefined): Value[] {
  const value = resolve(given);
  if (typeof value === "string" || Array.isArray(value)) return [...value];
  return value instanceof Map ? [...value.keys()] : fail(`can't loop over ${typeName(value)}`);
}

export function pairsOf(dict: Dict): Value[][] {
  return [...dict].map(tuple);
}

/** Reads a table by a name that came from a template, which must not find inherited properties. */
export function lookup<T>(table: Record<string, T>, name: string): T | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}
