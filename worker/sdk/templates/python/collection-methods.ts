import { fail } from "../errors.ts";
import { checkSize } from "../limits.ts";
import { dictOf, equals, keyIn, order } from "./comparison.ts";
import { type Given, type Method, method } from "./functions.ts";
import { repr } from "./printing.ts";
import {
  asInteger,
  asItems,
  type Dict,
  isTrue,
  type Keywords,
  pairsOf,
  resolve,
  type Value,
} from "./values.ts";

function indexIn(items: Value[], item: Given): number {
  const index = items.findIndex((held) => equals(held, item));
  return index < 0 ? fail(`${repr(item)} is not in the list`) : index;
}

/** A method that changes its subject, and like Python's returns None. */
function change<Subject>(
  parameters: string,
  body: (subject: Subject, ...args: Given[]) => unknown,
): Method<Subject> {
  return method(parameters, (subject, ...args) => {
    body(subject, ...args);
    return null;
  });
}

export const SEQUENCE_METHODS: Record<string, Method<Value[]>> = {
  index: method("value", (items, item) => BigInt(indexIn(items, item))),
  count: method("value", (items, item) => BigInt(items.filter((held) => equals(held, item)).length)),
};

export const LIST_METHODS: Record<string, Method<Value[]>> = {
  ...SEQUENCE_METHODS,
  copy: method("", (items) => [...items]),
  append: change("object", (items, item) => items.push(item ?? resolve(item))),
  extend: change("iterable", (items, more) => asItems(more).forEach((item) => checkSize(items.push(item)))),
  insert: change("index object", (items, index, item) =>
    items.splice(asInteger(index), 0, item ?? resolve(item)),
  ),
  remove: change("value", (items, item) => items.splice(indexIn(items, item), 1)),
  reverse: change("", (items) => items.reverse()),
  clear: change("", (items) => items.splice(0)),
  sort: change("reverse", (items, reverse) =>
    items.sort((a, b) => (isTrue(reverse) ? order(b, a) : order(a, b))),
  ),
  pop: method("index", (items, given) => {
    const index = asInteger(given ?? -1n);
    return items.at(index) === undefined
      ? fail("pop index out of range")
      : (items.splice(index, 1)[0] ?? null);
  }),
};

/** Adds the arguments of `dict(...)` or `.update(...)` to a dict. */
export function updateDict(dict: Dict, [source = []]: Value[], keywords: Keywords): Dict {
  return dictOf([...(source instanceof Map ? source : asItems(source).map(asItems)), ...keywords], dict);
}

export const DICT_METHODS: Record<string, Method<Dict>> = {
  keys: method("", asItems),
  values: method("", (dict) => [...dict.values()]),
  items: method("", pairsOf),
  copy: method("", (dict) => new Map(dict)),
  clear: change("", (dict) => dict.clear()),
  get: method("key default", (dict, given, fallback) => {
    const found = dict.get(keyIn(dict, given));
    return found === undefined ? (fallback ?? null) : found;
  }),
  setdefault: method("key default", (dict, given, fallback) => {
    const key = keyIn(dict, given);
    if (!dict.has(key)) dict.set(key, fallback ?? null);
    return dict.get(key) ?? null;
  }),
  pop: method("key default", (dict, given, fallback) => {
    const key = keyIn(dict, given);
    const found = dict.has(key) ? dict.get(key) : fallback;
    dict.delete(key);
    return found === undefined ? fail(`dict has no key ${repr(key)}`) : found;
  }),
  update: (dict, args, keywords) => {
    updateDict(dict, args, keywords);
    return null;
  },
};
