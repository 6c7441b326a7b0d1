import { fail } from "../errors.ts";
import { checkSize } from "../limits.ts";
import { attributeOf, getPath, missing, suggestion } from "../python/access.ts";
import { withSortedKeys } from "../python/comparison.ts";
import { type Method, method } from "../python/functions.ts";
import { repr } from "../python/printing.ts";
import { asItems, asText, isTrue, lookup, resolve, Undefined, type Value } from "../python/values.ts";
import { COLLECTION_FILTERS, pluck } from "./collection-filters.ts";
import { NUMBER_FILTERS } from "./number-filters.ts";
import { TESTS } from "./tests.ts";
import { TEXT_FILTERS } from "./text-filters.ts";

type Table = Record<string, Method<Value>>;

export interface Library {
  filter: Table;
  test: Table;
}

export function find(library: Library, kind: keyof Library, name: string): Method<Value> {
  return (
    lookup(library[kind], name) ??
    fail(`there is no ${kind} named '${name}'${suggestion(name, Object.keys(library[kind]))}`)
  );
}

const orDefault = method<Value>("default_value boolean", (value, fallback = "", ifFalse) =>
  value instanceof Undefined || (isTrue(ifFalse) && !isTrue(value)) ? fallback : value,
);

/** Jinja2's filters and tests, with further filters that replace any of the same name. */
export function createLibrary(extraFilters: Table): Library {
  const selector =
    (keep: boolean, byAttribute: boolean): Method<Value> =>
    async (value, args, keywords) => {
      const [path = null, name, ...rest] = byAttribute ? args : [null, ...args];
      const test = name === undefined ? isTrue : find(library, "test", asText(name));
      const kept: Value[] = [];
      for (const item of isTrue(value) ? asItems(value) : []) {
        if ((await test(await getPath(item, path), rest, keywords)) === keep) kept.push(item);
      }
      return kept;
    };

  const map: Method<Value> = async (value, [name, ...args], keywords) => {
    if (!isTrue(value)) return [];
    if (name === undefined) return pluck(value, resolve(keywords.get("attribute")), keywords.get("default"));
    const filter = find(library, "filter", asText(name));
    // A filter's name may come from data, and data must not be able to ask for `raw`.
    if (asText(name) === "raw") fail("raw can't be used through map; apply it where the value is printed");
    const mapped: Value[] = [];
    let size = 0;
    for (const item of asItems(value)) {
      const result = await filter(item, args, keywords);
      size = checkSize(size + (typeof result === "string" || Array.isArray(result) ? result.length : 1));
      mapped.push(result);
    }
    return mapped;
  };

  const library: Library = {
    filter: {
      ...TEXT_FILTERS,
      ...NUMBER_FILTERS,
      ...COLLECTION_FILTERS,
      default: orDefault,
      d: orDefault,
      pprint: method("", (value) => repr(withSortedKeys(value))),
      attr: method("name", async (value, name) => {
        const found = await attributeOf(resolve(value), asText(name));
        return found === undefined ? missing(value, asText(name)) : found;
      }),
      map,
      select: selector(true, false),
      reject: selector(false, false),
      selectattr: selector(true, true),
      rejectattr: selector(false, true),
      ...extraFilters,
    },
    test: {
      ...TESTS,
      filter: method("", (name) => Object.hasOwn(library.filter, asText(name))),
      test: method("", (name) => Object.hasOwn(library.test, asText(name))),
    },
  };
  return library;
}
