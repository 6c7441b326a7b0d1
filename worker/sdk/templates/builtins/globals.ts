import { fail } from "../errors.ts";
import { MAX_RANGE } from "../limits.ts";
import { updateDict } from "../python/collection-methods.ts";
import { define, object } from "../python/functions.ts";
import { asInteger, type Callable, type Dict, lookup, PyObject, type Value } from "../python/values.ts";

/** The one kind of object that `{% set ns.name = ... %}` may write to. */
export class Namespace extends PyObject {
  readonly type = "namespace";
  readonly attributes: Dict;

  constructor(attributes: Dict) {
    super();
    this.attributes = attributes;
  }

  attribute(name: string): Value | undefined {
    return this.attributes.get(name);
  }
}

export const GLOBALS: Record<string, Callable> = {
  range: define("start stop step", (first, second, third) => {
    const [start, stop] =
      second === undefined ? [0, asInteger(first)] : [asInteger(first), asInteger(second)];
    const step = asInteger(third ?? 1n) || fail("a range's step can't be zero");
    const length = Math.ceil((stop - start) / step);
    if (length > MAX_RANGE) fail(`a range of ${length} numbers is past the limit of ${MAX_RANGE}`);
    return Array.from({ length }, (_, index) => BigInt(start + index * step));
  }),
  dict: (args, keywords) => updateDict(new Map(), args, keywords),
  namespace: (args, keywords) => new Namespace(updateDict(new Map(), args, keywords)),
  joiner: define("sep", (separator) => {
    let calls = 0;
    return () => (calls++ > 0 ? (separator ?? ", ") : "");
  }),
  cycler: (items) => {
    let position = 0;
    const current = (ahead = 0): Value => items[(position + ahead) % items.length] ?? null;
    const next = (): Value => (position++, current(-1));
    const reset = (): Value => ((position = 0), null);
    return object("cycler", (name) => lookup({ current: current(), next, reset }, name));
  },
};
