import { Fragment } from "../fragment.ts";
import { operate } from "../python/arithmetic.ts";
import { compare, equals } from "../python/comparison.ts";
import { type Method, method } from "../python/functions.ts";
import { show } from "../python/printing.ts";
import { isLower, isUpper } from "../python/text-methods.ts";
import { isNumeric, PyObject, resolve, Undefined, type Value } from "../python/values.ts";

const is = (check: (value: Value) => boolean): Method<Value> => method("", check);
const isText = (value: Value): boolean => typeof value === "string" || value instanceof Fragment;
const isCollection = (value: Value): boolean => isText(value) || Array.isArray(value) || value instanceof Map;

const COMPARISONS = {
  "==": ["eq", "equalto"],
  "!=": ["ne"],
  "<": ["lt", "lessthan"],
  "<=": ["le"],
  ">": ["gt", "greaterthan"],
  ">=": ["ge"],
  in: [],
};

export const TESTS: Record<string, Method<Value>> = {
  defined: is((value) => !(value instanceof Undefined)),
  undefined: is((value) => value instanceof Undefined),
  none: is((value) => value === null),
  true: is((value) => value === true),
  false: is((value) => value === false),
  boolean: is((value) => typeof value === "boolean"),
  integer: is((value) => typeof value === "bigint"),
  float: is((value) => typeof value === "number"),
  number: is(isNumeric),
  string: is(isText),
  mapping: is((value) => value instanceof Map),
  sequence: is(isCollection),
  iterable: is((value) => isCollection(resolve(value))),
  callable: is(
    (value) => typeof value === "function" || (value instanceof PyObject && value.call !== undefined),
  ),
  lower: is((value) => isLower(show(value))),
  upper: is((value) => isUpper(show(value))),
  even: is((value) => equals(operate("%", value, 2n), 0n)),
  odd: is((value) => equals(operate("%", value, 2n), 1n)),
  divisibleby: method("num", (value, divisor) => equals(operate("%", value, resolve(divisor)), 0n)),
  sameas: method("other", (value, other) => value === other),
  ...Object.fromEntries(
    Object.entries(COMPARISONS).flatMap(([operator, aliases]) =>
      [operator, ...aliases].map((name) => [
        name,
        method<Value>("other", (value, other) => compare(operator, value, other)),
      ]),
    ),
  ),
};
