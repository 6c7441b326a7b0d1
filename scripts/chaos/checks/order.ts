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

export function* heldTasksWait({ journal }: Evidence, executions: Execution[]): Generator<string> {
  for (const { start } of executions)
    if (start.taskId === "held" && start.at < (journal.releasedFrom[start.runId] ?? Infinity))
      yield `${tryName(start)} started while it was held`;
}
