import type { GraphEdge } from "@/ui/graph/model.ts";
import type { Dependency } from "../task-tree/structure.ts";
import { type Item, unfold } from "../task-tree/tree.ts";

/** The edges between what is in sight. A closed group takes over those of its tasks. */
export function foldEdges(
  tree: Item[],
  isOpen: (groupId: string) => boolean,
  all: Dependency[],
): GraphEdge[] {
  const standIns = new Map<string, Item>();
  // What is in an open group comes after it, and so replaces it here.
  for (const item of unfold(tree, isOpen)) for (const taskId of item.taskIds) standIns.set(taskId, item);
  const edges = new Map<string, GraphEdge>();
  for (const [upstream, downstream, label] of all) {
    const [from, to] = [standIns.get(upstream), standIns.get(downstream)];
    if (!from || !to || from === to) continue;
    const key = `${from.key}\0${to.key}`;
    const isDashed = from.task?.isSetup === true && to.task?.isTeardown === true;
    edges.set(key, { from: from.key, to: to.key, label: edges.get(key)?.label ?? label, isDashed });
  }
  return [...edges.values()];
}
