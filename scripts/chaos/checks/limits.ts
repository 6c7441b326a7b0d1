import { capacities, rate } from "../dags/rules.ts";
import { type Evidence, type Execution, tryName } from "../evidence.ts";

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

/** A rate counts claims, and a task's code starts a varying time after its claim. So this goes by Millrace's times. */
export function* ratesHold({ tries }: Evidence): Generator<string> {
  const rated = tries.filter(({ taskId }) => taskId === rate.taskId).sort((a, b) => a.from - b.from);
  for (const [index, last] of rated.entries()) {
    const gapMs = last.from - (rated[index - rate.starts]?.from ?? -Infinity);
    if (Math.ceil(gapMs) < rate.perMs)
      yield `${tryName(last)} made ${rate.starts + 1} starts in ${Math.ceil(gapMs)} ms`;
  }
}
