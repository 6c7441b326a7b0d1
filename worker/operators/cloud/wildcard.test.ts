import { execFileSync } from "node:child_process";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { locate } from "./places.ts";
import { partSize } from "./store.ts";
import { fixedStart, wildcardMatcher } from "./wildcard.ts";

test("wildcards match what Python's fnmatch does, and only keys with their fixed start", async () => {
  const text = (units: string, maxLength: number) =>
    fc.string({ unit: fc.constantFrom(...units), maxLength });
  const cases = await fc.sample(fc.tuple(text("ac/**?[[]]!-😀", 6), text("abc/[]!-😀", 3)), {
    seed: 6,
    numRuns: 5000,
  });
  const script =
    "import fnmatch,json,sys; print(json.dumps([fnmatch.fnmatchcase(k,p) for p,k in json.load(sys.stdin)]))";
  const answers = JSON.parse(`${execFileSync("python3", ["-c", script], { input: JSON.stringify(cases) })}`);
  expect(answers.filter(Boolean).length).toBeGreaterThan(100);
  expect(cases.filter(([pattern, key], index) => wildcardMatcher(pattern)(key) !== answers[index])).toEqual(
    [],
  );
  expect(
    cases.filter(([pattern, key], index) => answers[index] && !key.startsWith(fixedStart(pattern))),
  ).toEqual([]);
  expect(wildcardMatcher(`${"*a".repeat(40)}b`)("a".repeat(1000))).toBe(false);
});

test("a URL's key is taken as it stands, and a second bucket is refused", () => {
  expect(locate("s3", "key", "S3A://b/x?y#z%20")).toEqual({ bucket: "b", key: "x?y#z%20" });
  expect(() => locate("s3", "key", "gs://b/x", "b")).toThrow("no URL like s3://bucket/key");
  expect(() => locate("s3", "key", "s3://b/x", "c")).toThrow('the bucket "c" was given as well');
});

test("parts grow so that the largest object fits in the number allowed", () => {
  expect([undefined, 0, 2 ** 30].map((size) => partSize(size, 10_000))).toEqual(Array(3).fill(8 * 2 ** 20));
  expect(Math.ceil((5 * 2 ** 40) / partSize(5 * 2 ** 40, 10_000))).toBeLessThanOrEqual(10_000);
});
