import { type Evidence, type Execution, executionsIn } from "../evidence.ts";
import type { Guarantee, Violation } from "../journal.ts";
import { callbacksAreDelivered } from "./callbacks.ts";
import { limitsHold, ratesHold } from "./limits.ts";
import { heldTasksWait, startsFollowDependencies } from "./order.ts";
import { eachIntervalHasOneRun, eachRunEnds, eachTriggerHasOneRun } from "./runs.ts";
import {
  nothingRunsTwice,
  supersededTriesChangeNothing,
  triesDoNotOverlap,
  triesFailOnlyForCause,
} from "./tries.ts";

type Check = (evidence: Evidence, executions: Execution[]) => Iterable<string>;

const checks: [Guarantee, Check][] = [
  ["runs", eachTriggerHasOneRun],
  ["runs", eachIntervalHasOneRun],
  ["runs", eachRunEnds],
  ["dependencies", startsFollowDependencies],
  ["dependencies", heldTasksWait],
  ["limit", limitsHold],
  ["limit", ratesHold],
  ["once", nothingRunsTwice],
  ["once", triesDoNotOverlap],
  ["fencing", supersededTriesChangeNothing],
  ["tries", triesFailOnlyForCause],
  ["callbacks", callbacksAreDelivered],
];

/** Counters and processes are watched during the run, so theirs are in the journal already. */
export function findViolations(evidence: Evidence): Violation[] {
  const executions = executionsIn(evidence.record);
  return [
    ...evidence.journal.violations,
    ...checks.flatMap(([guarantee, check]) =>
      [...check(evidence, executions)].map((message) => ({ guarantee, message })),
    ),
  ];
}
