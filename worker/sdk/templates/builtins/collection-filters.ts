import { fail } from "../errors.ts";
import { checkSize, joinWithin } from "../limits.ts";
import { getPath } from "../python/access.ts";
import { operate } from "../python/arithmetic.ts";
import { equals, order } from "../python/comparison.ts";
import { type Given, type Method, method } from "../python/functions.ts";
import { repr, show } from "../python/printing.ts";
import { reverseText } from "../python/text-methods.ts";
import {
  asDict,
  asInteger,
  asItems,
  isTrue,
  namedTuple,
  pairsOf,
  resolve,
  Undefined,
  type Value,
} from "../python/values.ts";

interface Keyed {
  item: Value;
  key: Value;
}

/** Each item's attribute, or the item itself when none is named. */
export async function pluck(items: Value, attribute: Given, fallback?: Value): Promise<Value[]> {
  const plucked: Value[] = [];
  for (const item of asItems(items)) {
    const value = await getPath(item, attribute ?? null);
    plucked.push(value instanceof Undefined ? (fallback ?? value) : value);
  }
  return plucked;
}

async function withKeys(
  value: Value,
  attribute: Given,
  caseSensitive: Given,
  fallback?: Value,
): Promise<Keyed[]> {
  const paths = typeof attribute === "string" ? attribute.split(",") : [attribute];
  const columns = await Promise.all(paths.map((path) => pluck(value, path, fallback)));
  const fold = (key: Value): Value =>
    typeof key === "string" && !isTrue(caseSensitive) ? key.toLowerCase() : key;
  return asItems(value).map((item, index) => ({
    item,
    key: columns.map((column) => fold(resolve(column[index]))),
  }));
}

function sorted(keyed: Keyed[], reverse: Given): Keyed[] {
  const direction = isTrue(reverse) ? -1 : 1;
  return keyed.sort((a, b) => direction * order(a.key, b.key));
}

const itemsOf = (keyed: Keyed[]): Value[] => keyed.map(({ item }) => item);

function pick(items: Value[], index: number): Value {
  const item = items.at(index);
  return item === undefined ? new Undefined("there is no item to pick, since the sequence is empty") : item;
}

function extreme(largest: boolean): Method<Value> {
  return method("case_sensitive attribute", async (value, caseSensitive, attribute) =>
    pick(itemsOf(sorted(await withKeys(value, attribute, caseSensitive), largest)), 0),
  );
}

async function groupBy(
  value: Value,
  attribute: Given,
  fallback: Given,
  caseSensitive: Given,
): Promise<Value> {
  const groups: { key: Value; items: Value[] }[] = [];
  for (const { item, key } of sorted(await withKeys(value, attribute, caseSensitive, fallback), false)) {
    const last = groups.at(-1);
    if (last && equals(last.key, key)) last.items.push(item);
    else groups.push({ key, items: [item] });
  }
  const groupers = await pluck(
    groups.map(({ items }) => pick(items, 0)),
    attribute,
    fallback,
  );
  return groups.map(({ items }, index) => namedTuple({ grouper: pick(groupers, index), list: items }));
}

function positive(value: Given): number {
  return asInteger(value) > 0 ? checkSize(asInteger(value)) : fail("the count must be at least 1");
}

function filled(items: Value[], length: number, filler: Given): Value[] {
  if (filler === undefined || filler === null) return items;
  return [...items, ...Array.from({ length: length - items.length }, () => filler)];
}

/** 1, 1.0 and True are one key. */
function asWhole(key: Value): Value {
  return typeof key === "boolean" || Number.isInteger(key) ? BigInt(key as number) : key;
}

const length = method<Value>("", (value) => BigInt(asItems(value).length));

export const COLLECTION_FILTERS: Record<string, Method<Value>> = {
  length,
  count: length,
  list: method("", asItems),
  items: method("", (value) => (value instanceof Undefined ? [] : pairsOf(asDict(value)))),
  first: method("", (value) => pick(asItems(value), 0)),
  last: method("", (value) => pick(asItems(value), -1)),
  random: method("", (value) => pick(asItems(value), Math.floor(Math.random() * asItems(value).length))),
  min: extreme(false),
  max: extreme(true),
  reverse: method("", (value) =>
    typeof resolve(value) === "string" ? reverseText(show(value)) : asItems(value).reverse(),
  ),
  join: method("d attribute", async (value, separator, attribute) =>
    joinWithin(await pluck(value, attribute), show(separator ?? ""), show),
  ),
  sum: method("attribute start", async (value, attribute, start) =>
    (await pluck(value, attribute)).reduce<Value>((sum, item) => operate("+", sum, item), start ?? 0n),
  ),
  sort: method("reverse case_sensitive attribute", async (value, reverse, caseSensitive, attribute) =>
    itemsOf(sorted(await withKeys(value, attribute, caseSensitive), reverse)),
  ),
  dictsort: method("case_sensitive by reverse", async (value, caseSensitive, by, reverse) =>
    itemsOf(sorted(await withKeys(pairsOf(asDict(value)), by === "value" ? 1n : 0n, caseSensitive), reverse)),
  ),
  unique: method("case_sensitive attribute", async (value, caseSensitive, attribute) => {
    const groups = Map.groupBy(await withKeys(value, attribute, caseSensitive), ({ key }) =>
      repr(asItems(key).map(asWhole)),
    );
    return [...groups.values()].map((group) => pick(itemsOf(group), 0));
  }),
  groupby: method("attribute default case_sensitive", groupBy),
  batch: method("linecount fill_with", (value, count, filler) => {
    const [items, size] = [asItems(value), positive(count)];
    return Array.from({ length: Math.ceil(items.length / size) }, (_, row) =>
      filled(items.slice(row * size, (row + 1) * size), size, filler),
    );
  }),
  slice: method("slices fill_with", (value, count, filler) => {
    const [items, columns] = [asItems(value), positive(count)];
    const size = Math.floor(items.length / columns);
    const start = (column: number): number => column * size + Math.min(column, items.length % columns);
    return Array.from({ length: columns }, (_, column) =>
      filled(items.slice(start(column), start(column + 1)), size + 1, filler),
    );
  }),
};
