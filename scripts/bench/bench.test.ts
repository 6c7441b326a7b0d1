import * as fc from "fast-check";
import { expect, test } from "vitest";
import { report } from "./results/report.ts";
import { isMet, type Row } from "./results/row.ts";
import { median, percentile } from "./results/statistics.ts";
import { CleanUps } from "./rig/clean-ups.ts";
import { takeTurns } from "./rig/timing.ts";
import { range, upstreamsOf } from "./workloads/workload.ts";

const against = { name: "Peer", samples: [90, 100, 500] };

test("medians and percentiles come from the sorted samples", () => {
  const hundred = range(100).map((index) => 100 - index);
  expect([median([10, 2, 9]), median(hundred)]).toEqual([9, 50.5]);
  expect([percentile(hundred, 95), percentile(hundred, 99), percentile([3, 20], 95)]).toEqual([95, 99, 20]);
});

test("a higher rate and a lower cost meet a target, and a missing peer decides nothing", () => {
  const row = (unit: string, figure: number): Row => ({
    work: "Work",
    unit,
    samples: [figure],
    against,
    target: { times: 2 },
  });
  expect([row("tasks/s", 200), row("tasks/s", 199), row("ms", 50), row("ms", 200)].map(isMet)).toEqual([
    true,
    false,
    true,
    false,
  ]);
  expect(isMet({ ...row("ms", 1), against: undefined })).toBeUndefined();
});

test("the report keeps a detail that misses its target, and names what failed", () => {
  const detail = { unit: "ms", percentile: 95, target: { atMost: 100 }, isDetail: true };
  const rows = [
    { work: "Fan-out", unit: "tasks/s", samples: [1200, 1234, 1500], against, target: { times: 3 } },
    { work: "Quick list", samples: [5, 100], ...detail },
    { work: "Slow list", samples: [5, 6, 101], ...detail },
  ];
  const outcomes = {
    first: { rows, failures: [], seconds: 4 },
    second: { rows: [], failures: ["A part: broke\nbadly"] },
  };
  expect(report({ setting: "Two cores.", outcomes }).split("\n").slice(4)).toEqual([
    "| Fan-out | 1,230 tasks/s | 1,200–1,500 | Peer: 100 (90–500) | 12.3x | 3x | met |",
    "| Slow list | 101 ms at p95 | 5–101 |  |  | ≤ 100 ms | **missed** |",
    "",
    "- **second failed.** A part: broke",
    "",
    "Time taken: first 4 s, second unfinished.",
  ]);
});

test("contenders take turns in either order, the first round isn't counted, and a slow one sits some out", async () => {
  let turn = 0;
  const measure = async () => turn++;
  expect(await takeTurns(3, { name: "quick", measure }, { name: "slow", measure, mostRounds: 2 })).toEqual([
    { name: "quick", samples: [3, 4, 6] },
    { name: "slow", samples: [2, 5] },
  ]);
});

test("clean-ups run last first and once, also one that is added too late", async () => {
  const taken: string[] = [];
  const cleanUps = new CleanUps();
  cleanUps.push(async () => taken.push("server"));
  const inner = cleanUps.nested();
  inner.push(async () => taken.push("worker"));
  await cleanUps.run();
  inner.push(async () => taken.push("late"));
  await inner.run();
  expect(taken).toEqual(["worker", "server", "late"]);
});

test("a generated graph has no cycle or double edge, and its seed decides it", async () => {
  const workloads = fc.record({
    form: fc.constantFrom("chain", "layers", "tree", "random"),
    tasks: fc.integer({ min: 1, max: 60 }),
    width: fc.integer({ min: 1, max: 20 }),
    seed: fc.integer({ min: 1, max: 1e6 }),
  });
  await fc.assert(
    fc.property(workloads, (shape) => {
      const workload = { dagId: "any", runs: 1, ...shape };
      const graph = upstreamsOf(workload);
      expect(
        graph.map((upstreams, index) =>
          [...new Set(upstreams)].filter((upstream) => upstream >= 0 && upstream < index),
        ),
      ).toEqual(graph);
      expect(upstreamsOf(workload)).toEqual(graph);
    }),
    { seed: 1, numRuns: 50 },
  );
  const random = { dagId: "any", runs: 1, form: "random", tasks: 50 } as const;
  expect(upstreamsOf({ ...random, seed: 1 })).not.toEqual(upstreamsOf({ ...random, seed: 2 }));
});
