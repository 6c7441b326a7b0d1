import { call } from "../../db/client/call.ts";
import type { Db } from "../../db/client/connect.ts";
import { describeError } from "../../db/client/errors.ts";
import type { Lease } from "../processes/lease.ts";
import type { Outcome } from "../sdk/attempt.ts";
import { storableText } from "../sdk/json.ts";
import { guardSecrets } from "../secrets/guard.ts";
import type { Vault } from "../secrets/vault.ts";
import type { Claim } from "./exchange.ts";
import type { Pods } from "./kubernetes/pods.ts";
import { LogBuffer } from "./log-buffer.ts";
import type { Report } from "./outbox.ts";
import { patiently } from "./patiently.ts";
import type { Assignment, Runners } from "./runner.ts";
import type { VersionSource } from "./versions.ts";

const logDelayMs = 250;
const longestError = 8000;

export const lapseReason = "The worker could not renew its lease in time, and killed its tasks";

export interface AttemptContext {
  db: Db;
  lease: Lease;
  runners: Runners;
  pods?: Pods;
  versions: VersionSource;
  vault: Vault;
  report(report: Report): void;
}

export interface RunningAttempt {
  /** For a reason that is no fault of the task. */
  stop(reason: string, graceMs: number): void;
}

export function storableError(error: string): string {
  return storableText(error.length > longestError ? `${error.slice(0, longestError)}…` : error);
}

/** Runs a claim, reporting its log as it goes and its result last, exactly once. */
export function startAttempt(claim: Claim, context: AttemptContext): RunningAttempt {
  const { token, runKey, timeLeftMs } = claim;
  const timeoutReason = (): string => `The task ran past its executionTimeout of ${claim.timeoutSeconds} s`;
  const runners = claim.pod && context.pods ? context.pods.runnersFor(claim) : context.runners;
  let assignment: Assignment | undefined;
  let log: LogBuffer | undefined;
  let logTimer: NodeJS.Timeout | undefined;
  let isDone = false;
  let isStopped = false;
  let lostFor: string | undefined;

  const openLog = (): LogBuffer =>
    (log ??= new LogBuffer(claim.firstLine, (chunk) => context.report({ token, chunk })));

  function onDone(outcome: Outcome, interruption?: string): void {
    if (isDone) return;
    isDone = true;
    clearTimeout(logTimer);
    if (log || interruption !== undefined) openLog().end(interruption);
    if (outcome.state === "failed") outcome.error = storableError(outcome.error);
    // A task that had ended or timed out by then keeps that result.
    const isLost = interruption !== undefined && interruption === lostFor;
    context.report({ token, runKey, outcome: isLost ? { ...outcome, isLost } : outcome, postponements: 0 });
  }

  function fail(error: string): void {
    onDone({ state: "failed", error, mayRetry: true }, error);
  }

  function onOutput(chunk: Buffer): void {
    openLog().write(chunk);
    logTimer ??= setTimeout(() => {
      logTimer = undefined;
      log?.flush();
    }, logDelayMs);
  }

  context.versions(claim.versionKey).then(
    (version) => {
      if (isDone) return;
      if (timeLeftMs !== null && timeLeftMs <= 0) return fail(timeoutReason());
      const unguarded: Assignment = {
        work: { kind: "attempt", version, brief: claim.brief },
        needsFreshRunner: claim.needsFreshRunner,
        timeLimit: timeLeftMs === null ? undefined : { ms: timeLeftMs, reason: timeoutReason() },
        // A worker that wakes from a freeze may hear of a free runner before its lease's timer fires.
        objection: () => (context.lease.isHeld ? undefined : (lostFor ??= lapseReason)),
        onLost: (reason) => (lostFor ??= reason),
        onOutput,
        onRendered: (rendered) => context.report({ token, rendered }),
        ask: (name, question) =>
          patiently(
            () => call(context.db, "answer_question", { name, question, token: String(token) }),
            () => !isDone,
          ),
        onDone,
      };
      try {
        assignment = guardSecrets(unguarded, context.vault, () => !isStopped);
      } catch (error) {
        return fail(`Could not decrypt the task's input: ${describeError(error)}`);
      }
      runners.run(assignment);
    },
    (error: unknown) => fail(`Could not unpack the DAG's code: ${describeError(error)}`),
  );

  return {
    stop(reason, graceMs) {
      isStopped = true;
      lostFor ??= reason;
      if (assignment) runners.stop(assignment, reason, graceMs);
      else fail(reason);
    },
  };
}
