import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { parseExactly } from "../input/json.ts";
import { harmless } from "./harmless.ts";
import { formatTable } from "./output.ts";
import { toYaml } from "./yaml.ts";

const awkward = fc.constantFrom(..."\x1b\x07\x7f\x85\x9b\r\n\t\u202e\u2028\\\"'#: -a1日");
const texts = fc.oneof(
  fc.string({ unit: awkward }),
  fc.constantFrom("no", "1.0", "2021-01-01", "null", "1:30"),
);
const obeyed = /(?!\n)[\p{Cc}\u202e\u2028]/u;

test("any text is harmless in a table, and JSON and YAML give it back", async () => {
  await fc.assert(
    fc.property(texts, (text) => {
      const rows = [{ text }];
      const [table, json, yaml] = [formatTable(rows), harmless(JSON.stringify(rows)), toYaml(rows)];
      expect(table + json + yaml).not.toMatch(obeyed);
      expect(table.split("\n")).toHaveLength(3);
      expect([JSON.parse(json), parse(yaml), parse(yaml, { version: "1.1" })]).toEqual([rows, rows, rows]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("numbers keep their digits in every format", () => {
  const rows = [{ conf: parseExactly('{"id":9007199254740993,"price":1.10}') }];
  expect(formatTable(rows)).toContain('{"id":9007199254740993,"price":1.10}');
  expect(toYaml(rows)).toBe("- conf:\n    id: 9007199254740993\n    price: 1.10");
});

test("wide characters keep the columns straight", () => {
  expect(
    formatTable(
      [
        { id: "日本語", n: 1 },
        { id: "abc", n: null },
      ],
      "plain",
    ),
  ).toBe("id      n\n日本語  1\nabc     -");
});
