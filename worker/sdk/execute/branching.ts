import type { TaskNode } from "../definition.ts";
import { rootsOf } from "../dependencies.ts";
import { preview } from "../json.ts";

const MOST_IDS_SHOWN = 20;

/** A branch in a group may leave out the group's prefix. */
function childrenNamed(branch: TaskNode, name: string): TaskNode[] {
  const prefix = branch.id.slice(0, branch.id.length - branch.ownId.length);
  for (const id of [name, prefix + name]) {
    const task = branch.dag.tasksById.get(id);
    const tasks = task
      ? [task]
      : rootsOf(branch.dag.groups.find((group) => group.id === id)?.tasks ?? new Set());
    const children = tasks.filter((candidate) => branch.downstream.has(candidate));
    if (children.length > 0) return children;
  }
  return [];
}

/** The ids of the direct children that a branch's result names. */
export function chosenChildren(branch: TaskNode, result: unknown): string[] {
  const chosen = [result ?? []].flat().flatMap((name: unknown) => {
    const children = typeof name === "string" ? childrenNamed(branch, name) : [];
    if (children.length > 0) return children.map((child) => child.id);
    const ids = Array.from(branch.downstream.keys(), (child) => `"${child.id}"`);
    const choices = ids.slice(0, MOST_IDS_SHOWN).join(", ") + (ids.length > MOST_IDS_SHOWN ? " ..." : "");
    throw new Error(
      `Branch "${branch.id}" chose ${preview(name)}, which is not the id of one of its direct children. ` +
        (ids.length > 0
          ? `Return one or a list of ${choices}, or [] for none.`
          : "It has none: put tasks after it."),
    );
  });
  return [...new Set(chosen)];
}
