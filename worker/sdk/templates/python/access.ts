import { closest, distance } from "fastest-levenshtein";
import { fail } from "../errors.ts";
import { DICT_METHODS, LIST_METHODS, SEQUENCE_METHODS } from "./collection-methods.ts";
import { keyIn } from "./comparison.ts";
import { boundMethod, type Given } from "./functions.ts";
import { repr } from "./printing.ts";
import { formatFields } from "./text-fields.ts";
import { TEXT_METHODS } from "./text-methods.ts";
import {
  asInteger,
  asItems,
  type Awaitable,
  isTuple,
  lookup,
  PyObject,
  resolve,
  tuple,
  TUPLE_FIELDS,
  typeName,
  Undefined,
  type Value,
} from "./values.ts";

export function suggestion(name: string, known: string[]): string {
  const nearest = known.length > 0 ? closest(name, known) : undefined;
  return nearest !== undefined && distance(name, nearest) <= 2 ? `; did you mean '${nearest}'?` : "";
}

export function attributeOf(subject: Value, name: string): Awaitable<Given> {
  if (subject instanceof PyObject) return subject.attribute(name);
  if (subject instanceof Map) return boundMethod(DICT_METHODS, subject, name);
  if (Array.isArray(subject)) {
    const methods = isTuple(subject) ? SEQUENCE_METHODS : LIST_METHODS;
    return boundMethod(methods, subject, name) ?? lookup(TUPLE_FIELDS.get(subject) ?? {}, name);
  }
  if (typeof subject !== "string") return undefined;
  if (name === "format") return (args, keywords) => formatFields(subject, args, keywords, getPath);
  return boundMethod(TEXT_METHODS, subject, name);
}

function itemOf(subject: Value, key: Value): Given {
  if (subject instanceof Map) return subject.get(keyIn(subject, key));
  if (typeof key !== "bigint") return undefined;
  if (typeof subject === "string") return [...subject].at(Number(key));
  return Array.isArray(subject) ? subject.at(Number(key)) : undefined;
}

export function missing(subject: Value, key: Value): Undefined {
  const canSuggest = subject instanceof Map && typeof key === "string" && subject.size <= 100;
  const hint = canSuggest
    ? suggestion(
        key,
        [...subject.keys()].filter((held) => typeof held === "string"),
      )
    : "";
  return new Undefined(
    `${typeName(subject)} has no ${typeof key === "string" ? "attribute" : "element"} ${repr(key)}${hint}`,
  );
}

/** `subject.name`, which falls back to the item of that name. */
export async function getAttribute(given: Value, name: string): Promise<Value> {
  const subject = resolve(given);
  const found = await attributeOf(subject, name);
  return found === undefined ? getItem(subject, name) : found;
}

/** `subject[key]`, which falls back to the attribute of that name. */
export async function getItem(given: Value, givenKey: Value): Promise<Value> {
  const [subject, key] = [resolve(given), resolve(givenKey)];
  let found = itemOf(subject, key);
  if (found === undefined && typeof key === "string") found = await attributeOf(subject, key);
  return found === undefined ? missing(subject, key) : found;
}

/** Follows a dotted path such as `owner.emails.0`. */
export async function getPath(subject: Value, path: Value): Promise<Value> {
  if (typeof path !== "string") return path === null ? subject : getItem(subject, path);
  let value = subject;
  for (const step of path.split(".")) value = await getItem(value, /^\d+$/.test(step) ? BigInt(step) : step);
  return value;
}

export function getSlice(given: Value, [start = null, stop = null, stride = null]: Value[]): Value {
  const subject = resolve(given);
  if (typeof subject !== "string" && !Array.isArray(subject)) fail(`can't slice ${typeName(subject)}`);
  const items = asItems(subject);
  const step = asInteger(stride ?? 1n) || fail("a slice's step can't be zero");
  const [low, high] = step > 0 ? [0, items.length] : [-1, items.length - 1];
  const clamp = (bound: Value, fallback: number): number => {
    if (bound === null) return fallback;
    const index = asInteger(bound);
    return Math.min(high, Math.max(low, index < 0 ? index + items.length : index));
  };
  const first = clamp(start, step > 0 ? low : high);
  const length = Math.ceil((clamp(stop, step > 0 ? high : low) - first) / step);
  const picked = Array.from({ length }, (_, index) => items[first + index * step] ?? null);
  if (typeof subject === "string") return (picked as string[]).join("");
  return isTuple(subject) ? tuple(picked) : picked;
}
