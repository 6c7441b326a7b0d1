import { expect, test } from "vitest";
import { Journal } from "../journal.ts";
import { findViolations } from "./index.ts";

const run = { dagId: "mixed", runId: "manual" };
const stamp = (taskId: string, tryNumber = 1) => ({ ...run, taskId, mapIndex: -1, tryNumber });
const start = (of, at: number, more = {}) => ({
  ...of,
  at,
  event: "start",
  inputs: [],
  takes: {},
  workerPid: 7,
  ...more,
});
const tried = (of, state: string, more = {}) => ({
  ...of,
  state,
  error: null,
  from: 0,
  to: 50,
  workerPid: 7,
  workerState: "lost",
  ...more,
});
const scheduled = (dagId: string) => ({
  dagId,
  runId: "scheduled",
  state: "success",
  isScheduled: true,
  logicalDate: 0,
});

/** A run in which "first" succeeds at its second try, after its worker was killed, and then "total" succeeds. */
function soundHistory() {
  const [lost, first, total] = [stamp("first"), stamp("first", 2), stamp("total")];
  const runs = [
    { ...run, state: "success", ticket: 0 },
    scheduled("every_interval"),
    scheduled("latest_interval"),
  ];
  const journal = new Journal();
  journal.triggers.push({ ...run, ticket: 0 });
  journal.faults.push({ kind: "kill", target: "worker-1", pid: 7, from: 5, to: 5 });
  return {
    journal,
    period: { from: 0, to: 3000 },
    runs,
    instances: [first, total].map((one) => ({ ...one, state: "success", stored: [one] })),
    tries: [
      tried(lost, "failed", { error: "The worker was lost" }),
      tried(first, "success"),
      tried(total, "success"),
    ],
    edges: [{ dagId: "mixed", upstream: "first", downstream: "total" }],
    missed: [],
    callbacks: [{ ...total, event: "success", state: "success" }],
    record: [
      start(lost, 1),
      start(first, 10),
      { ...first, at: 20, event: "return" },
      start(total, 30, { inputs: [first] }),
      { ...total, at: 40, event: "return" },
      { ...total, at: 50, event: "callback", name: "success" },
      ...runs.map((one) => ({ ...one, taskId: "", at: 9000, event: "callback", name: "success" })),
    ],
  };
}

function judge(spoil: (history) => unknown) {
  const history = soundHistory();
  spoil(history);
  history.record.sort((a, b) => a.at - b.at);
  return findViolations(history).map(({ guarantee, message }) => `${guarantee}: ${message}`);
}

test("a sound history has no violation", () => {
  expect(judge(() => undefined)).toEqual([]);
});

test.for<[string, (history) => unknown]>([
  ["runs: Trigger 1 .* has the runs \\[\\]", (h) => h.journal.triggers.push({ ...run, ticket: 1 })],
  ["runs: Trigger 0 .*manual,twin", (h) => h.runs.push({ ...h.runs[0], runId: "twin" })],
  ["runs: every_interval has 0 runs", (h) => (h.period.to = 4000)],
  ["runs: every_interval has 2 runs", (h) => h.runs.push(scheduled("every_interval"))],
  ["runs: latest_interval has 0 runs", (h) => (h.period.to = 6000)],
  ["runs: .* is for no interval", (h) => h.runs.push({ ...scheduled("every_interval"), logicalDate: 1 })],
  ["runs: mixed manual is running", (h) => (h.runs[0].state = "running")],
  ["runs: .*first.* is skipped", (h) => (h.instances[0].state = "skipped")],
  ["dependencies: .* 0 of 1 results", (h) => (h.record[3].inputs = [])],
  ["dependencies: .* had not succeeded", (h) => (h.record[3].at = 15)],
  ["dependencies: .* while it was held", (h) => h.record.push(start(stamp("held"), 60))],
  [
    "limit: .* 4 were in use",
    (h) =>
      Object.assign(h.record[1], { takes: { narrow: 2 } }) &&
      Object.assign(h.record[3], { at: 15, takes: { narrow: 2 } }),
  ],
  [
    "limit: .* 4 starts in 900 ms",
    (h) => h.tries.push(...[0, 1, 2, 3].map((n) => tried(stamp("rated", n), "success", { from: 300 * n }))),
  ],
  ["once: .* started 2 times", (h) => h.record.push(start(stamp("first"), 2))],
  ["once: .* has no such try", (h) => h.tries.shift()],
  ["once: .* after try 2 had succeeded", (h) => h.record.push(start(stamp("first", 3), 60))],
  ["once: .* ran on for 4990 ms", (h) => h.record.push({ ...stamp("first"), at: 5000, event: "alive" })],
  ["fencing: .* never returned", (h) => h.record.splice(4, 1)],
  ["fencing: .* holds an XCom of .* try 1", (h) => h.instances[0].stored.push(stamp("first"))],
  ["fencing: .* has lost its result", (h) => h.instances[0].stored.pop()],
  ["fencing: .* stands on the superseded", (h) => (h.instances[0].tryNumber = 3)],
  [
    "fencing: .* pushed an XCom after",
    (h) => h.record.push({ ...stamp("first"), at: 12, event: "pushed", since: 11 }),
  ],
  [
    "fencing: .* left standing",
    (h) => h.journal.clears.push({ ...run, from: 35, to: 36, touched: [stamp("total")] }),
  ],
  ["tries: .* with no cause", (h) => (h.journal.faults[0].kind = "rolling-restart")],
  [
    "tries: .* that is stopped",
    (h) => {
      Object.assign(h.journal.faults[0], { kind: "cut", target: "database", to: 3000 });
      Object.assign(h.tries[0], { workerState: "stopped", to: 5000 });
    },
  ],
  ["tries: .* The worker was stopped", (h) => (h.tries[0].error = "The worker was stopped")],
  ["callbacks: .* its callbacks were \\[\\]", (h) => h.record.splice(5, 1)],
  ["callbacks: .* more than one callback", (h) => h.callbacks.push(h.callbacks[0])],
  ["callbacks: .* was not called", (h) => h.record.pop()],
  ["callbacks: .* is queued", (h) => (h.callbacks[0].state = "queued")],
])("it reports %s", ([expected, spoil]) => {
  expect(judge(spoil)).toContainEqual(expect.stringMatching(`^${expected}`));
});
