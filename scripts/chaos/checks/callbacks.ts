import { tasksWithCallbacks } from "../dags/rules.ts";
import { type Evidence, runName, tryName } from "../evidence.ts";

export function* callbacksAreDelivered({ record, tries, runs, callbacks }: Evidence): Generator<string> {
  const calls = record.filter((entry) => entry.event === "callback");
  const callsByTry = Map.groupBy(calls, tryName);
  const queuedByTry = Map.groupBy(callbacks, tryName);

  for (const ended of tries.filter(({ taskId }) => tasksWithCallbacks.includes(taskId))) {
    const name = tryName(ended);
    const owed = ended.error?.includes("cleared")
      ? []
      : ended.state === "success"
        ? ["success"]
        : ["retry", "failure"];
    const called = [...new Set(callsByTry.get(name)?.map((call) => call.name))];
    if (called.length !== Math.min(1, owed.length) || called.some((event) => !owed.includes(event)))
      yield `${name} is ${ended.state}, and its callbacks were [${called.join()}]`;
    if ((queuedByTry.get(name)?.length ?? 0) > 1) yield `${name} had more than one callback queued`;
  }

  const callsByRun = Map.groupBy(calls, runName);
  const lastStarts = new Map(
    record.filter(({ event }) => event === "start").map((one) => [runName(one), one.at]),
  );
  for (const run of runs) {
    const event = run.state === "success" ? "success" : "failure";
    // After a clear a run ends again, and owes another.
    const since = lastStarts.get(runName(run)) ?? 0;
    if (
      !callsByRun.get(runName(run))?.some(({ taskId, name, at }) => !taskId && name === event && at > since)
    )
      yield `${runName(run)} is ${run.state}, and its ${event} callback was not called`;
  }

  for (const callback of callbacks.filter(({ state }) => state !== "success"))
    yield `The ${callback.event} callback of ${tryName(callback)} is ${callback.state}`;
}
