import * as fc from "fast-check";
import { expect, test } from "vitest";
import { LogStore } from "./log-store.ts";
import { failingLine, piecesOf, plainText } from "./text.ts";

const seeded = { seed: 1, numRuns: 200 };

test("pieces spell the line as it reads, and mark each match even across colours", async () => {
  const parts = fc.array(
    fc.constantFrom("a", "B", "ab", "İ", "<", "\x1b[31m", "\x1b[1;44m", "\x1b[0m", "\r"),
  );
  await fc.assert(
    fc.property(parts, fc.constantFrom("ab", "A", "bab", ""), (chosen, search) => {
      const line = chosen.join("");
      const shown = piecesOf(line, search).map(({ text, isMatch }) =>
        isMatch ? "#".repeat(text.length) : text,
      );
      const plain = plainText(line);
      expect(plain).not.toMatch(/[[\r]/);
      expect(shown.join("")).toBe(
        plain.replace(new RegExp(search, "gi"), (match) => "#".repeat(match.length)),
      );
    }),
    seeded,
  );
  expect(plainText("10%\r55%\r\x1b[32m100%\x1b[0m\r")).toBe("100%");
});

test("the failing line is the error's own, above its stack and causes, or else the last", () => {
  const numbered = (...lines) => lines.map((line, index) => ({ lineNumber: 11 + index, line }));
  const log = numbered("retrying: at", "Error: at", "    at run (a.ts:1:1) {", "  [cause]: Error: at", "}");
  expect(failingLine(log, "at\nmore")).toBe(12);
  expect(failingLine(log, "The worker was lost")).toBe(15);
});

function storeOf(count, isDown = () => false) {
  const reads = [];
  const store = new LogStore(async (after, most) => {
    if (isDown()) throw new Error("down");
    const numbers = Array.from({ length: Math.min(most, count - after) }, (_, index) => after + index + 1);
    reads.push(numbers);
    return numbers.map((lineNumber) => ({ lineNumber, line: `line ${lineNumber}`, loggedAt: "" }));
  }, count);
  return { store, reads };
}

test("overlapping loads get all their lines, and none is read twice", async () => {
  const bound = fc.integer({ min: -5, max: 26_000 });
  await fc.assert(
    fc.asyncProperty(
      fc.nat(25_000),
      fc.array(fc.tuple(bound, bound), { maxLength: 4 }),
      async (count, ranges) => {
        const { store, reads } = storeOf(count);
        await Promise.all(
          ranges.map(async ([first, last]) => {
            await store.load(first, last);
            const wanted = store.state().lines.slice(Math.max(first, 1) - 1, Math.max(last, 0));
            expect(wanted.includes(undefined)).toBe(false);
          }),
        );
        expect(new Set(reads.flat()).size).toBe(reads.flat().length);
      },
    ),
    { ...seeded, numRuns: 30 },
  );
});

test("the end of a long log is read alone, also after a failure", async () => {
  let isDown = true;
  const { store, reads } = storeOf(100_000, () => isDown);
  await expect(store.load(99_900, 100_000)).rejects.toThrow("down");
  isDown = false;
  await store.load(99_900, 100_000);
  expect(reads.flat()).toHaveLength(1000);
  expect(store.state().error).toBeNull();
});
