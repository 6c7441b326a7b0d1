import { capacities } from "../dags/rules.ts";
import { type Evidence, type Execution, indexBy, runName, tryName } from "../evidence.ts";

/** Every edge of the workload carries a value, so a start's inputs say which tries it came after. */
export function* startsFollowDependencies(evidence: Evidence, executions: Execution[]): Generator<string> {
  const { runs, edges, tries, instances } = evidence;
  const runByName = indexBy(runs, runName);
  const tryByName = indexBy(tries, tryName);
  const executionByName = indexBy(executions, ({ start }) => tryName(start));
  const upstreams = Map.groupBy(edges, ({ dagId, downstream }) => `${dagId} ${downstream}`);
  const mapped = new Set(instances.filter(({ mapIndex }) => mapIndex >= 0).map(({ taskId }) => taskId));

  for (const { start } of executions) {
    for (const { upstream } of upstreams.get(`${start.dagId} ${start.taskId}`) ?? []) {
      const given = start.inputs.filter(
        (input) => input.taskId === upstream && runName(input) === runName(start),
      );
      const count = new Set(given.map(({ mapIndex }) => mapIndex)).size;
      const wanted = mapped.has(upstream) ? runByName.get(runName(start))?.width : 1;
      if (count !== wanted)
        yield `${tryName(start)} started with ${count} of ${wanted} results of ${upstream}`;
    }
    for (const input of start.inputs.map(tryName)) {
      const returnedAt = executionByName.get(input)?.returnedAt ?? Infinity;
      if (returnedAt > start.at || tryByName.get(input)?.state !== "success")
        yield `${tryName(start)} started on the result of ${input}, which had not succeeded`;
    }
  }
}

/** The most of each limit that was in use at once. A try counts for as long as it was seen to be alive. */
export function peaksOf(executions: Execution[]): Map<string, { used: number; by: string[] }> {
  const changes = executions
    .filter(({ start }) => Object.keys(start.takes).length > 0)
    .flatMap(({ start, lastSeenAt }) => [
      { start, at: start.at, isStart: true },
      { start, at: lastSeenAt, isStart: false },
    ])
    .sort((a, b) => a.at - b.at);
  const running = new Set<Execution["start"]>();
  const peaks = new Map<string, { used: number; by: string[] }>();
  for (const { start, isStart } of changes) {
    if (!isStart) {
      running.delete(start);
      continue;
    }
    running.add(start);
    for (const share of Object.keys(start.takes)) {
      const holders = [...running].filter(({ takes }) => share in takes);
      const used = holders.reduce((sum, { takes }) => sum + (takes[share] ?? 0), 0);
      const [limit = ""] = share.split("/");
      if (used > (peaks.get(limit)?.used ?? 0)) peaks.set(limit, { used, by: holders.map(tryName) });
    }
  }
  return peaks;
}

export function* limitsHold(_evidence: Evidence, executions: Execution[]): Generator<string> {
  const peaks = peaksOf(executions);
  for (const [limit, capacity] of Object.entries(capacities)) {
    const { used = 0, by = [] } = peaks.get(limit) ?? {};
    if (used > capacity)
      yield `The limit "${limit}" is ${capacity}, and ${used} were in use, by ${by.join(", ")}`;
  }
}
