import * as fc from "fast-check";
import { expect, test } from "vitest";
import { encodeJson, LARGEST_VALUE_BYTES } from "./json.ts";

test("any value either comes back exactly or is refused", async () => {
  const anything = fc.anything({
    withBigInt: true,
    withDate: true,
    withMap: true,
    withSet: true,
    withSparseArray: true,
    withTypedArray: true,
    stringUnit: "binary",
  });
  let accepted = 0;
  await fc.assert(
    fc.property(anything, (value) => {
      let text: string;
      try {
        text = encodeJson(value, "It");
      } catch (error) {
        expect(String(error)).toContain("can't be stored as JSON");
        return;
      }
      accepted++;
      expect(JSON.parse(text)).toEqual(value);
    }),
    { seed: 1, numRuns: 1000 },
  );
  expect(accepted).toBeGreaterThan(100);
});

const cycle: Record<string, unknown> = {};
cycle.self = cycle;

test.each([
  [{ rows: [1, NaN] }, "has NaN at .rows[1]"],
  [-Infinity, "is -Infinity"],
  [{ "a b": 10n }, 'has the BigInt 10n at ["a b"]'],
  [cycle, "circular reference (a cycle) at .self"],
  [{ at: new Date(0) }, "the Date 1970-01-01T00:00:00.000Z at .at"],
  [[new Map()], "the Map"],
  [new (class Row {})(), "the Row"],
  [[undefined], "has undefined at [0]"],
  [{ run: () => 1 }, "[Function: run] at .run"],
  ["a\0b", "NUL character ('a\\x00b')"],
  [{ "\ud800": 1 }, "lone surrogate"],
  [JSON.parse("[".repeat(600) + "]".repeat(600)), "levels of nesting"],
])("a value that JSON would change is named with its place: %#", (value, message) => {
  expect(() => encodeJson(value, "It")).toThrow(message);
});

test("negative zero, key order, shared parts and a key named __proto__ survive", () => {
  const shared = [1];
  expect(encodeJson({ z: -0, a: shared, b: shared }, "It")).toBe('{"z":-0,"a":[1],"b":[1]}');
  expect(encodeJson(JSON.parse('{"__proto__":1}'), "It")).toBe('{"__proto__":1}');
});

test("the size limit counts bytes", () => {
  expect(encodeJson("x".repeat(LARGEST_VALUE_BYTES - 2), "It")).toHaveLength(LARGEST_VALUE_BYTES);
  expect(() => encodeJson("é".repeat(LARGEST_VALUE_BYTES / 2), "It")).toThrow("16 MiB");
});
