import { expect, test } from "vitest";
import { watchCores } from "./busy-cores.ts";

function answers(...looks: [at: number, idleMs: number][]) {
  let current = looks[0]!;
  const areBusy = watchCores(
    () => current[1],
    () => current[0],
  );
  return looks.map((look) => ((current = look), areBusy()));
}

test("cores are busy while next to no idle time passes, and an old look counts for nothing", () => {
  expect(answers([0, 50], [100, 150], [110, 150], [200, 160], [9000, 9000], [9100, 9100])).toEqual([
    true,
    false,
    false,
    true,
    true,
    false,
  ]);
});

test("a system that reports no idle time is never taken to be busy", () => {
  for (const idle of [0, NaN]) expect(answers([0, idle], [100, idle])).toEqual([false, false]);
});
