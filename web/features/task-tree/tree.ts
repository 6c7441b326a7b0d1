import type { Structure, Task, TaskGroup } from "./structure.ts";

/** A task or a group. */
export interface Item {
  /** Unique, even where a group and a task share an id. */
  key: string;
  id: string;
  /** The id without its group's. */
  name: string;
  depth: number;
  parent?: Item;
  task?: Task;
  group?: TaskGroup;
  /** Itself, or all that a group holds at any depth. */
  taskIds: string[];
  children: Item[];
}

export function taskItem(taskId: string): Item {
  return { key: `task:${taskId}`, id: taskId, name: taskId, depth: 0, taskIds: [taskId], children: [] };
}

/** In order of definition, except that a task's upstreams are moved ahead of it. */
function inRunningOrder({ tasks, dependencies }: Structure): Task[] {
  const positions = new Map(tasks.map(({ taskId }, position) => [taskId, position]));
  const upstreams = tasks.map((): number[] => []);
  for (const [from, to] of dependencies) upstreams[positions.get(to)!]!.push(positions.get(from)!);
  const order = new Set<Task>();
  // A stack, since a chain may be longer than recursion can follow.
  const stack = [...tasks.keys()].reverse();
  while (stack.length > 0) {
    const missing = upstreams[stack.at(-1)!]!.splice(0).filter((position) => !order.has(tasks[position]!));
    if (missing.length === 0) order.add(tasks[stack.pop()!]!);
    for (const position of missing.sort((a, b) => b - a)) stack.push(position);
  }
  return [...order];
}

/** The top level, in running order. A group stands where its first task does. */
export function treeOf(structure: Structure): Item[] {
  const top: Item[] = [];
  const definitions = new Map(structure.groups.map((group) => [group.groupId, group]));
  const made = new Map<string, Item>();

  function add(item: Item, groupId: string | null): Item {
    const parent = groupId === null ? undefined : groupItem(groupId);
    (parent?.children ?? top).push(item);
    if (!parent) return item;
    const name = item.id.startsWith(`${parent.id}.`) ? item.id.slice(parent.id.length + 1) : item.id;
    return Object.assign(item, { parent, name, depth: parent.depth + 1 });
  }

  function groupItem(id: string): Item {
    const group = definitions.get(id);
    const item =
      made.get(id) ??
      add({ ...taskItem(id), key: `group:${id}`, group, taskIds: [] }, group?.parentId ?? null);
    made.set(id, item);
    return item;
  }

  for (const task of inRunningOrder(structure)) {
    const item = add({ ...taskItem(task.taskId), task }, task.groupId);
    for (let group = item.parent; group; group = group.parent) group.taskIds.push(task.taskId);
  }
  return top;
}

/** Each item, followed by what is in it if it is open. */
export function unfold(items: Item[], isOpen: (groupId: string) => boolean): Item[] {
  return items.flatMap((item) =>
    item.group && isOpen(item.id) ? [item, ...unfold(item.children, isOpen)] : item,
  );
}
