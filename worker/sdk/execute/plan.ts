// What can be worked out once for a task, since a warm runner runs the same one many times.
import type { DagDefinition, TaskNode, Values } from "../definition.ts";
import { operatorOptionsOf, settingsOf } from "../settings.ts";

export interface Plan {
  task: TaskNode;
  settings: ReturnType<typeof settingsOf>;
  options: Values;
}

const plans = new WeakMap<TaskNode, Plan>();

export function planFor(definition: DagDefinition, taskId: string): Plan {
  const task = definition.tasksById.get(taskId);
  if (!task) {
    throw new Error(
      `DAG "${definition.dagId}" had the task "${taskId}" when it was loaded, but the same code doesn't define it on ` +
        "this worker. A DAG's tasks must not depend on the time, the environment, chance or files outside its version.",
    );
  }
  const plan = plans.get(task) ?? { task, settings: settingsOf(task), options: operatorOptionsOf(task) };
  plans.set(task, plan);
  return plan;
}

/** A mapped task that was skipped gathers to an empty list, also when that was before it had any items. */
export function gathersNothing(
  source: TaskNode | undefined,
  reader: Plan | undefined,
  { state }: { state: string | null },
): boolean {
  return state === "skipped" && source?.scope != null && source.scope !== reader?.task.scope;
}
