import { finalStates, intervalSeconds } from "../dags/rules.ts";
import { type Evidence, instanceName, runName } from "../evidence.ts";

export function* eachTriggerHasOneRun({ runs, journal }: Evidence): Generator<string> {
  const byTicket = Map.groupBy(
    runs.filter((run) => !run.isScheduled),
    (run) => run.ticket,
  );
  for (const { dagId, ticket, runId } of journal.triggers) {
    const ids = byTicket.get(ticket)?.map((run) => run.runId) ?? [];
    if (ids.length > 1 || (runId !== undefined && ids[0] !== runId))
      yield `Trigger ${ticket} of ${dagId} was answered with ${runId ?? "an error"}, and has the runs [${ids.join()}]`;
  }
}

export function* eachIntervalHasOneRun({ runs, missed, period }: Evidence): Generator<string> {
  for (const [dagId, seconds] of Object.entries(intervalSeconds)) {
    const own = runs.filter((run) => run.dagId === dagId);
    const byDate = Map.groupBy(own, (run) => Math.round(run.logicalDate));
    const catchesUp = dagId === "every_interval";
    // Without catch-up a DAG begins when it is loaded, and lists what an outage made it pass over.
    const first = catchesUp ? period.from : Math.min(...byDate.keys());
    const excused = catchesUp ? [] : missed.filter((stretch) => stretch.dagId === dagId);
    for (let date = first; date + seconds * 1000 <= period.to; date += seconds * 1000) {
      const count = byDate.get(date)?.length ?? 0;
      const wanted = excused.some(({ from, to }) => from <= date && date <= to) ? 0 : 1;
      if (count !== wanted)
        yield `${dagId} has ${count} runs for ${new Date(date).toISOString()}, not ${wanted}`;
      byDate.delete(date);
    }
    for (const run of [...byDate.values()].flat()) yield `${runName(run)} is for no interval of its schedule`;
    if (own.length === 0) yield `${dagId} has no runs`;
  }
}

export function* eachRunEnds({ runs, instances }: Evidence): Generator<string> {
  for (const run of runs) {
    const wanted = run.dagId === "failing" ? "failed" : "success";
    if (run.state !== wanted) yield `${runName(run)} is ${run.state}, not ${wanted}`;
  }
  for (const instance of instances) {
    const wanted = finalStates[instance.taskId] ?? "success";
    if (instance.state !== wanted) yield `${instanceName(instance)} is ${instance.state}, not ${wanted}`;
  }
}
