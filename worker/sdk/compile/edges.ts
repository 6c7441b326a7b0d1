import type { DagDefinition, TaskNode } from "../definition.ts";
import type { GraphEdge } from "../graph.ts";
import { producersOf } from "../mapping.ts";
import { settingsOf } from "../settings.ts";
import { count } from "../sizes.ts";

function reach(
  starts: TaskNode[],
  direction: "upstream" | "downstream",
  admits: (task: TaskNode) => boolean,
): Set<TaskNode> {
  const reached = new Set(starts);
  for (const task of reached) for (const next of task[direction].keys()) if (admits(next)) reached.add(next);
  return reached;
}

/** As in Airflow: the tasks between a setup and its teardowns, or all that follow it when it has none. */
function tasksRelyingOn(setup: TaskNode, positions: Map<TaskNode, number>): TaskNode[] {
  const teardowns = [...setup.downstream.keys()].filter((task) => task.isTeardown);
  const isLater = (task: TaskNode): boolean => positions.get(task)! > positions.get(setup)!;
  const beforeTeardown = teardowns.length > 0 ? reach(teardowns, "upstream", isLater) : undefined;
  const covered = reach([setup], "downstream", (task) => beforeTeardown?.has(task) ?? true);
  return [...covered].filter(
    (task) => task !== setup && !task.isTeardown && settingsOf(task).triggerRule !== "always",
  );
}

/** One edge for each pair, in order of the upstream task's definition. `sorted` has upstream tasks first. */
export function compileEdges(dag: DagDefinition, sorted: TaskNode[]): GraphEdge[] {
  const { tasks } = dag;
  const edges = new Map(tasks.map((task) => [task, new Map<TaskNode, GraphEdge>()]));

  function add(upstream: TaskNode, downstream: TaskNode): GraphEdge {
    const edge: GraphEdge = { upstreamId: upstream.id, downstreamId: downstream.id };
    if (upstream.scope !== null && upstream.scope === downstream.scope) edge.isPerItem = true;
    edges.get(upstream)!.set(downstream, edge);
    return edge;
  }

  function requireEnd(upstream: TaskNode, downstream: TaskNode): GraphEdge {
    let edge = edges.get(upstream)!.get(downstream);
    if (!edge) {
      // Direct ones were counted when they were made.
      count(dag, "edges", 1, dag.site);
      edge = add(upstream, downstream);
      edge.isIndirect = true;
    }
    edge.isRequired = true;
    return edge;
  }

  for (const task of tasks) {
    for (const [next, label] of task.downstream) {
      const edge = add(task, next);
      if (task.isSetup && next.isTeardown) edge.isSetup = true;
      if (label !== null) edge.label = label;
    }
  }
  const positions = new Map(sorted.map((task, position) => [task, position]));
  for (const task of tasks) {
    for (const producer of producersOf(task.scope?.list)) requireEnd(producer, task);
    if (!task.isSetup) continue;
    for (const work of tasksRelyingOn(task, positions)) requireEnd(task, work).isSetup = true;
  }
  return [...edges.values()].flatMap((outgoing) => [...outgoing.values()]);
}
