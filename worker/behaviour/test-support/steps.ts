import { writeFileSync } from "node:fs";
import type { Installation, Run } from "../../test-support/installation.ts";

/**
 * Goes before DAG code. `step(id)` adds a task that does what the run's conf says under its id, or `id[map index]`:
 * a list has an entry for each try, the last of which repeats. "hang" lasts until the task is killed or `release`d.
 */
export const steps = (millrace: Installation) => `
  async function act() {
    const { conf, dagId, runId, taskId, mapIndex, tryNumber } = context();
    const script = [conf[taskId + "[" + mapIndex + "]"] ?? conf[taskId]].flat();
    const action = script[Math.min(tryNumber, script.length) - 1];
    console.log("try " + tryNumber + " in " + process.pid);
    if (action === "fail") throw new Error("it broke");
    if (action === "skip") skip();
    const gate = ${JSON.stringify(millrace.path("released"))} + [dagId, runId, taskId].join("-");
    while (action === "hang" && !fs.existsSync(gate)) await new Promise((resolve) => setTimeout(resolve, 20));
    return action?.value ?? tryNumber;
  }
  const step = (id, options) => task(id, act, options)();
`;

export function release(millrace: Installation, { dagId, runId }: Run, taskId: string) {
  writeFileSync(millrace.path("released") + [dagId, runId, taskId].join("-"), "");
}

/** Calls one of the public functions that take a DAG and a run first. */
export function operate(millrace: Installation, { dagId, runId }: Run, name: string, args = "") {
  return millrace.rows(`select * from millrace.${name}($1, $2${args && ", "}${args})`, [dagId, runId]);
}

/** What `why_waiting` says, as `reason: message`. */
export async function why(millrace: Installation, run: Run, taskId: string, mapIndex?: number) {
  const rows = await operate(millrace, run, "why_waiting", `'${taskId}', ${mapIndex ?? null}`);
  return rows.map(({ reason, message }) => `${reason}: ${message}`);
}

/** The states of each task's tries, in order. */
export async function triesOf(millrace: Installation, run: Run) {
  const states = `array_agg(state) over (
    partition by task_id, map_index order by try_number rows between unbounded preceding and unbounded following)`;
  return millrace.byTask(run, states, "task_tries");
}
