// What an ended run may look like. The order in which tasks end can matter, so each instance is judged by the
// states that its own upstream tasks ended in. It shares nothing with the engine.
import type { RandomTask } from "./random-dag.ts";

export interface Instance {
  task_id: string;
  map_index: number;
  state: string;
  result: unknown[] | null;
}

/** What people have done to a run. */
export interface Meddling {
  /** The states that each task has been marked with. */
  marks: Map<string, Set<string>>;
  /** Tasks that may have run before an upstream task was cleared or marked. */
  outdated: Set<string>;
}

const isBad = (state: string) => state === "failed" || state === "upstream_failed";

function verdicts(rule: string, upstream: string[]): string[] {
  const [bad, success, skipped] = [
    upstream.some(isBad),
    upstream.includes("success"),
    upstream.includes("skipped"),
  ];
  const noSuccess = bad ? "upstream_failed" : "skipped";
  if (upstream.length === 0) return ["run"];
  if (rule === "all_success" && bad && skipped) return ["upstream_failed", "skipped"];
  const verdict = {
    all_success: bad || skipped ? noSuccess : "run",
    all_failed: success || skipped ? "skipped" : "run",
    all_done_min_one_success: skipped ? "skipped" : success ? "run" : "upstream_failed",
    all_skipped: success || bad ? "skipped" : "run",
    one_success: success ? "run" : noSuccess,
    one_failed: bad ? "run" : "skipped",
    one_done: success || upstream.includes("failed") ? "run" : "skipped",
    none_failed: bad ? "upstream_failed" : "run",
    none_failed_min_one_success: success && !bad ? "run" : noSuccess,
    none_skipped: skipped ? "skipped" : "run",
  }[rule];
  return [verdict ?? "run"];
}

export function descendants(tasks: RandomTask[], ids: string[]): Set<string> {
  const found = new Set<string>();
  for (const { id, after } of tasks) if (after.some((up) => ids.includes(up) || found.has(up))) found.add(id);
  return found;
}

function reliesOn(tasks: RandomTask[], task: RandomTask, setup: RandomTask) {
  if (setup.kind !== "setup" || task.rule === "always" || !descendants(tasks, [setup.id]).has(task.id))
    return false;
  const later = descendants(tasks, [task.id]);
  return tasks.some(
    ({ id, kind, after }) => kind === "teardown" && after.includes(setup.id) && later.has(id),
  );
}

function passesOver(tasks: RandomTask[], decider: RandomTask, task: RandomTask) {
  if (decider.scope && decider.scope.id !== task.scope?.id) return false;
  if (decider.kind === "shortCircuit") return descendants(tasks, [decider.id]).has(task.id);
  const isKept = decider.choose.includes(task.id) || descendants(tasks, decider.choose).has(task.id);
  return decider.kind === "branch" && task.after.includes(decider.id) && !isKept;
}

/** The list that a task is mapped over, or the state that the lack of one leads to. */
function listFor(rows: Instance[], { scope }: RandomTask): number | string {
  const sources = rows.filter(({ task_id }) => task_id === scope!.over);
  if (sources.some(({ state }) => isBad(state))) return "upstream_failed";
  if (sources.every(({ state }) => state === "skipped")) return "skipped";
  const [{ result, map_index }] = sources as [Instance];
  if (map_index >= 0)
    return sources.filter((row) => row.result && row.state === "success").length || "skipped";
  return result ? result.length || "skipped" : "failed";
}

function allowedStates(
  tasks: RandomTask[],
  rows: Instance[],
  row: Instance,
  meddling?: Meddling,
): Set<string> {
  const task = tasks.find(({ id }) => id === row.task_id)!;
  const statesOf = (others: RandomTask[]) =>
    others.flatMap(({ id, scope }) =>
      rows
        .filter((other) => other.task_id === id)
        .filter((other) => !scope || scope.id !== task.scope?.id || other.map_index === row.map_index)
        .map(({ state }) => state),
    );
  const parents = tasks.filter(({ id }) => task.after.includes(id));
  let allowed: Set<string>;

  if (task.kind === "teardown") {
    allowed = new Set(verdicts("one_success", statesOf(parents.filter(({ kind }) => kind === "setup"))));
  } else {
    allowed = new Set(verdicts(task.rule, statesOf(parents)));
    const setups = verdicts("all_success", statesOf(tasks.filter((setup) => reliesOn(tasks, task, setup))));
    if (setups[0] !== "run") allowed = new Set([...allowed, ...setups].filter((state) => state !== "run"));

    for (const decider of tasks.filter((other) => passesOver(tasks, other, task))) {
      if (!statesOf([decider]).includes("success")) continue;
      allowed.add("skipped");
      const waitsForIt = parents.includes(decider) && !/^(one_|always)/.test(task.rule);
      if (waitsForIt && !meddling?.marks.has(decider.id)) allowed.delete("run");
    }
  }

  if (task.scope && row.map_index < 0) {
    allowed.delete("run");
    allowed.add(String(listFor(rows, task)));
  } else if (allowed.has("run") || meddling?.outdated.has(task.id)) {
    const action = task.does[Math.max(row.map_index, 0) % 3];
    allowed.add(action === "fail" ? "failed" : action === "skip" ? "skipped" : "success");
  }
  return new Set([...allowed, ...(meddling?.marks.get(task.id) ?? [])]);
}

/** Everything about an ended run that the model can't explain. */
export function objections(
  tasks: RandomTask[],
  rows: Instance[],
  runState: string,
  meddling?: Meddling,
): string[] {
  const found = rows.flatMap((row) => {
    const allowed = allowedStates(tasks, rows, row, meddling);
    return allowed.has(row.state)
      ? []
      : [`${row.task_id}[${row.map_index}] is ${row.state}, not ${[...allowed]}`];
  });

  let hasFailedLeaf = false;
  for (const task of tasks) {
    const own = rows.filter(({ task_id }) => task_id === task.id);
    const size = task.scope && own[0]?.map_index !== -1 ? listFor(rows, task) : 1;
    if (meddling ? own.length === 0 : own.length !== size)
      found.push(`${task.id} has ${own.length} of ${size} instances`);
    const isLeaf = !tasks.some(({ after, kind }) => after.includes(task.id) && kind !== "teardown");
    hasFailedLeaf ||= isLeaf && task.kind !== "teardown" && own.some(({ state }) => isBad(state));
  }
  if (runState !== (hasFailedLeaf ? "failed" : "success")) found.push(`the run is ${runState}`);
  return found;
}
