import { plannedError } from "../dags/rules.ts";
import {
  type Evidence,
  type Execution,
  indexBy,
  instanceName,
  runName,
  type Try,
  tryName,
} from "../evidence.ts";
import { leaseMs } from "../faults.ts";
import type { Fault } from "../journal.ts";

/** How long a kill may take to land on a busy machine. */
const killMs = leaseMs / 2;

/** Each execution with the next of the same task instance. */
function* successions(executions: Execution[]): Generator<[Execution, Execution]> {
  const latest = new Map<string, Execution>();
  for (const execution of executions) {
    const earlier = latest.get(instanceName(execution.start));
    if (earlier) yield [earlier, execution];
    latest.set(instanceName(execution.start), execution);
  }
}

export function* nothingRunsTwice({ tries, journal }: Evidence, executions: Execution[]): Generator<string> {
  const tryByName = indexBy(tries, tryName);
  const clearsByRun = Map.groupBy(journal.clears, runName);
  for (const [name, starts] of Map.groupBy(executions, ({ start }) => tryName(start))) {
    if (starts.length > 1) yield `${name} started ${starts.length} times`;
    if (!tryByName.has(name)) yield `${name} started, and Millrace has no such try`;
  }
  for (const [earlier, { start }] of successions(executions)) {
    if (tryByName.get(tryName(earlier.start))?.state !== "success") continue;
    const wasCleared = clearsByRun
      .get(runName(start))
      ?.some(
        ({ from, to = Infinity, touched }) =>
          from < start.at &&
          to > earlier.lastSeenAt &&
          (touched?.some(({ taskId }) => taskId === start.taskId) ?? true),
      );
    if (!wasCleared) yield `${tryName(start)} started after try ${earlier.start.tryNumber} had succeeded`;
  }
}

export function* triesDoNotOverlap({ journal }: Evidence, executions: Execution[]): Generator<string> {
  for (const [earlier, { start }] of successions(executions)) {
    // A frozen worker can't kill its tasks until it wakes.
    const isExcused = journal.faults.some(
      ({ kind, pid, from, to }) =>
        kind.endsWith("freeze") &&
        pid === earlier.start.workerPid &&
        from < start.at &&
        earlier.lastSeenAt < to + killMs,
    );
    if (earlier.lastSeenAt > start.at + killMs && !isExcused)
      yield `${tryName(earlier.start)} ran on for ${Math.round(earlier.lastSeenAt - start.at)} ms beside try ${start.tryNumber}`;
  }
}

export function* supersededTriesChangeNothing(
  evidence: Evidence,
  executions: Execution[],
): Generator<string> {
  const { instances, tries, journal } = evidence;
  const executionByName = indexBy(executions, ({ start }) => tryName(start));
  const instanceByName = indexBy(instances, instanceName);

  for (const name of tries.filter(({ state }) => state === "success").map(tryName))
    if (!executionByName.get(name)?.returnedAt) yield `${name} is a success, and its code never returned`;

  for (const instance of instances) {
    for (const stamp of instance.stored.map(tryName))
      if (stamp !== tryName(instance)) yield `${tryName(instance)} holds an XCom of ${stamp}`;
    if (instance.state !== "success") continue;
    if (instance.stored.length === 0) yield `${tryName(instance)} has lost its result`;
    for (const input of executionByName.get(tryName(instance))?.start.inputs ?? [])
      if (instanceByName.get(instanceName(input))?.tryNumber !== input.tryNumber)
        yield `${tryName(instance)} stands on the superseded ${tryName(input)}`;
  }

  for (const [earlier, { start }] of successions(executions)) {
    const isStale = start.tryNumber > earlier.start.tryNumber;
    if (isStale && earlier.entries.some((entry) => entry.event === "pushed" && entry.since > start.at))
      yield `${tryName(earlier.start)} pushed an XCom after try ${start.tryNumber} had started`;
  }

  for (const clear of journal.clears) {
    for (const touched of clear.touched ?? []) {
      const last = instanceByName.get(instanceName({ ...clear, ...touched }));
      if (last && (executionByName.get(tryName(last))?.start.at ?? Infinity) < clear.from)
        yield `${tryName(last)} started before a clear, and was left standing`;
    }
  }
}

/** For how long faults kept its worker from the database while it held this try. A kill does so for ever. */
function msCutOff(lost: Try, faults: Fault[], service: string | undefined): number {
  // A try may be claimed just as the lease runs out.
  const [from, to] = [lost.from - leaseMs, lost.to ?? Infinity];
  let cutOffMs = 0;
  for (const fault of faults) {
    if (fault.kind === "kill" && fault.pid === lost.workerPid && fault.from < to) return Infinity;
    const isDrain = fault.kind === "rolling-restart" || fault.kind === "drain-and-drop";
    if (!isDrain && (fault.target === service || fault.target === "database"))
      cutOffMs += Math.max(0, Math.min(to, fault.to) - Math.max(from, fault.from));
  }
  return cutOffMs;
}

export function isLoss({ error }: Try): boolean {
  return /was lost|declared lost|could not renew/.test(error ?? "");
}

/** Above all, a worker that gets SIGTERM fails no task. */
export function* triesFailOnlyForCause({ tries, journal }: Evidence): Generator<string> {
  const clearedRuns = new Set(journal.clears.map(runName));
  for (const failed of tries.filter(({ state }) => state === "failed")) {
    const { error, workerPid, workerState } = failed;
    if (error?.includes(plannedError) || (error?.includes("cleared") && clearedRuns.has(runName(failed))))
      continue;
    const wasLeftBehind = workerState === "stopped" && error?.includes("was lost");
    // A busy machine makes outages longer, so the bar is low, except for a worker that ended of its own accord.
    const excusedAfterMs = (wasLeftBehind ? 0.8 : 0.25) * leaseMs;
    if (!isLoss(failed) || msCutOff(failed, journal.faults, journal.serviceByPid[workerPid]) < excusedAfterMs)
      yield `${tryName(failed)} failed on a worker that is ${workerState} (pid ${workerPid}), with no cause: ${error}`;
  }
}
