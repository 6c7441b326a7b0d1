import * as fc from "fast-check";
import { expect, test } from "vitest";
import { jsonOf, kindOf, readNumber, readText, textOf } from "./params.ts";

test("a number is read as people type it, keeps its digits, and is refused if ambiguous", () => {
  const read = (text) => readNumber(text).fault ?? jsonOf(readNumber(text).value);
  const typed = [" 42 ", "－４２．５", "+007", ".5", "5.", "0", "1e3", "12345678901234567890"];
  expect(typed.map(read)).toEqual(["42", "-42.5", "7", "0.5", "5", "0", "1000", "12345678901234567890"]);
  expect(new Set(["1,500", "1 500", "0x10", "-", ".", "Infinity"].map(read))).toEqual(new Set(["notNumber"]));
});

test("any value is shown in a field that reads it back the same", async () => {
  const param = fc.record({ name: fc.constant("p"), default: fc.constantFrom("text", 1, null, {}) });
  await fc.assert(
    fc.property(param, fc.jsonValue({ maxDepth: 2 }), (one, value) => {
      fc.pre(value !== "");
      const kind = kindOf(one, value);
      expect(jsonOf(readText(kind, one, textOf(kind, value, "UTC"), "UTC").value)).toBe(jsonOf(value));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("an emptied field gives null if that is allowed, and otherwise empty text or the default", () => {
  const emptied = (kind, param) => readText(kind, { name: "p", ...param }, "", "UTC").value;
  expect(emptied("number", { default: 1, type: ["integer", "null"] })).toBeNull();
  expect(emptied("number", { default: 1 })).toBeUndefined();
  expect(emptied("text", { default: "a" })).toBe("");
  expect(emptied("text", { type: ["string"] })).toBeUndefined();
});
