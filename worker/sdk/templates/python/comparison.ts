import { fail } from "../errors.ts";
import { checkSize } from "../limits.ts";
import {
  asItems,
  asText,
  type Dict,
  isNumeric,
  isTuple,
  PyObject,
  resolve,
  tuple,
  typeName,
  type Value,
} from "./values.ts";

/** `seen` counts the items, since a few lists that hold each other twice over stand for any number of them. */
export function equals(first: Value | undefined, second: Value | undefined, seen = { items: 0 }): boolean {
  checkSize(seen.items++);
  const [left, right] = [resolve(first), resolve(second)];
  if (left === right) return true;
  if (isNumeric(left) && isNumeric(right)) return left <= right && left >= right;
  if (Array.isArray(left) && Array.isArray(right)) {
    return (
      isTuple(left) === isTuple(right) &&
      left.length === right.length &&
      left.every((item, index) => equals(item, right[index], seen))
    );
  }
  if (left instanceof Map && right instanceof Map) {
    return (
      left.size === right.size &&
      [...left].every(
        ([key, item]) => contains(right, key) && equals(item, right.get(keyIn(right, key)), seen),
      )
    );
  }
  return left instanceof PyObject && left.compare?.(right) === 0;
}

/** Negative, zero or positive; NaN where a float has no order. */
export function order(first: Value | undefined, second: Value | undefined): number {
  const [left, right] = [resolve(first), resolve(second)];
  if (isNumeric(left) && isNumeric(right))
    return left < right ? -1 : left > right ? 1 : left >= right ? 0 : NaN;
  if (typeof left === "string" && typeof right === "string") return left < right ? -1 : Number(left > right);
  if (Array.isArray(left) && Array.isArray(right)) {
    const index = left.findIndex((item, at) => at < right.length && !equals(item, right[at]));
    return index < 0 ? left.length - right.length : order(left[index], right[index]);
  }
  const result = left instanceof PyObject ? left.compare?.(right) : undefined;
  return result ?? fail(`can't compare ${typeName(left)} with ${typeName(right)}`);
}

/** The key under which a dict holds this one: 1 and 1.0, tuples and dates are equal without being identical. */
export function keyIn(dict: Dict, given: Value | undefined): Value {
  const key = resolve(given);
  if (dict.has(key) || typeof key === "string" || key === null) return key;
  if (isNumeric(key)) {
    const number = Number(key);
    const spellings = Number.isInteger(number) ? [number, BigInt(number), number !== 0] : [];
    return spellings.find((held) => dict.has(held) && equals(held, key)) ?? key;
  }
  return [...dict.keys()].find((held) => equals(held, key)) ?? key;
}

export function dictOf(pairs: Iterable<Value[]>, dict: Dict = new Map()): Dict {
  for (const [key, value] of pairs) {
    dict.set(keyIn(dict, key), value === undefined ? fail("a dict is made of key and value pairs") : value);
  }
  return dict;
}

export function withSortedKeys(given: Value | undefined, seen = { items: 0 }): Value {
  checkSize(seen.items++);
  const sorted = (item: Value): Value => withSortedKeys(item, seen);
  const value = resolve(given);
  if (Array.isArray(value)) return isTuple(value) ? tuple(value.map(sorted)) : value.map(sorted);
  if (!(value instanceof Map)) return value;
  return new Map([...value].sort(([a], [b]) => order(a, b)).map(([key, item]) => [key, sorted(item)]));
}

function contains(given: Value | undefined, item: Value | undefined): boolean {
  const container = resolve(given);
  if (typeof container === "string") return container.includes(asText(item));
  if (container instanceof Map) return container.has(keyIn(container, item));
  return asItems(container).some((held) => equals(held, item));
}

export function compare(operator: string, left: Value, right: Value | undefined): boolean {
  if (operator === "==" || operator === "!=") return equals(left, right) === (operator === "==");
  if (operator === "in" || operator === "not in") return contains(right, left) === (operator === "in");
  const result = order(left, right);
  return result === 0 ? operator.endsWith("=") : operator.startsWith("<") ? result < 0 : result > 0;
}
