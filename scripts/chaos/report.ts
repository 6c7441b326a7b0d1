import { peaksOf } from "./checks/limits.ts";
import { isLoss } from "./checks/tries.ts";
import { capacities } from "./dags/rules.ts";
import { type Evidence, executionsIn } from "./evidence.ts";
import type { Violation } from "./journal.ts";

const shownOfEach = 5;

const figure = (count: number): string => count.toLocaleString("en");

/** What was attacked, so that "no violation" can be told from "nothing happened". */
export function describeRun({ journal, runs, instances, tries, callbacks, record }: Evidence): string {
  const executions = executionsIn(record);
  const peaks = peaksOf(executions);
  const kinds = [...Map.groupBy(journal.faults, ({ kind }) => kind)].sort(([a], [b]) => a.localeCompare(b));
  const scheduled = runs.filter(({ isScheduled }) => isScheduled);
  const unanswered = journal.triggers.filter(({ runId }) => runId === undefined);
  const caughtRunning = journal.clears.filter(({ touched }) =>
    touched?.some(({ state }) => state === "running"),
  );
  const misdated = executions.filter(({ start }) => Math.abs(start.clockErrorMs) > 3_600_000);
  const calls = record.filter(({ event }) => event === "callback");
  const limits = Object.entries(capacities).map(
    ([name, size]) => `${name} ${peaks.get(name)?.used ?? 0}/${size}`,
  );
  return [
    `Faults     ${kinds.map(([kind, faults]) => `${kind} ${faults.length}`).join(", ")}`,
    `Runs       ${figure(runs.length)}, ${figure(scheduled.length)} scheduled; ${unanswered.length} triggers got no answer`,
    `Tasks      ${figure(instances.length)}, in ${figure(tries.length)} tries`,
    `Tries      ${figure(tries.filter(isLoss).length)} lost with a worker, ${figure(misdated.length)} under a wrong clock`,
    `Clears     ${figure(journal.clears.length)}, ${figure(caughtRunning.length)} of running tasks`,
    `Holds      ${figure(Object.keys(journal.releasedFrom).length)}`,
    `Callbacks  ${figure(callbacks.length)}, in ${figure(calls.length)} calls`,
    `Peak use   ${limits.join(", ")}`,
    `Recounts   ${figure(journal.recounts)}`,
  ].join("\n");
}

export function describeViolations(violations: Violation[]): string {
  if (violations.length === 0) return "No violation.";
  return [...Map.groupBy(violations, ({ guarantee }) => guarantee)]
    .flatMap(([guarantee, found]) => [
      `Violations of "${guarantee}": ${figure(found.length)}`,
      ...found.slice(0, shownOfEach).map(({ message }) => `  ${message}`),
    ])
    .join("\n");
}
