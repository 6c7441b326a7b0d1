import * as fc from "fast-check";
import { expect, test } from "vitest";
import { rounds } from "../../../db/test-support/fuzz.ts";
import { normalizeCron, parseCron } from "./cron.ts";

const FIELDS = [
  { name: "minute", first: 0, count: 60 },
  { name: "hour", first: 0, count: 24 },
  { name: "dayOfMonth", first: 1, count: 31 },
  { name: "month", first: 1, count: 12, names: "jan Feb MAR apr may jun jul aug sep oct nov dec".split(" ") },
  { name: "dayOfWeek", first: 0, count: 7, names: "sun Mon TUE wed thu fri sat".split(" ") },
];

/** One item of a field's list, with the values that it means. A range may wrap around the end. */
function itemOf({ first, count, names }) {
  const place = fc.nat(count - 1);
  const form = fc.constantFrom("A", "A-B", "A-B/S", "A/S", "*/S");
  return fc
    .tuple(form, place, place, fc.integer({ min: 1, max: count }), fc.boolean())
    .map(([form, a, b, step, isNamed]) => {
      const spell = (at) => (isNamed && names ? names[at] : at + first);
      const from = form.includes("A") ? a : 0;
      const to = form.includes("B") ? b : form === "A" ? a : count - 1;
      const range = Array.from(
        { length: ((to - from + count) % count) + 1 },
        (_, n) => ((from + n) % count) + first,
      );
      return {
        text: form.replace(/[ABS]/g, (letter) => ({ A: spell(a), B: spell(b), S: step })[letter]),
        values: range.filter((_, n) => !form.includes("S") || n % step === 0),
      };
    });
}

test("any list of ranges and steps, in numbers or names, means its values", async () => {
  const field = fc
    .nat(4)
    .chain((at) => fc.tuple(fc.constant(at), fc.array(itemOf(FIELDS[at]), { minLength: 1, maxLength: 3 })));
  await fc.assert(
    fc.property(field, ([at, items]) => {
      const text = Array(5)
        .fill("*")
        .with(at, items.map((item) => item.text).join())
        .join(" \t");
      const { values } = parseCron(normalizeCron(text))[0].fields[FIELDS[at].name];
      expect(new Set(values.map((value) => (at === 4 ? value % 7 : value))), text).toEqual(
        new Set(items.flatMap((item) => item.values)),
      );
    }),
    rounds(300),
  );
});
