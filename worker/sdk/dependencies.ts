// after, before and chain: edges between tasks and groups.
import { connect } from "./builder.ts";
import type { GroupNode, TaskNode } from "./definition.ts";
import { preview } from "./json.ts";
import { sourceOf, type Output } from "./references.ts";
import { DagError } from "./site.ts";

export const NODE = Symbol("node");
const LABEL = Symbol("label");

export interface Label {
  readonly [LABEL]: string;
}

/** A task or a group. */
export interface Linkable {
  readonly [NODE]: Node;
  /** Runs after each of these, and returns itself. A label applies to the edges to those that follow it. */
  after(...upstream: Step[]): this;
  /** Runs before each of these, and returns itself. */
  before(...downstream: Step[]): this;
}

type Node = TaskNode | GroupNode;
type End = Linkable | Pick<Output, "optional">;
export type Step = End | readonly End[] | Label;

/** Names an edge in the graph view: `chain(check, label("no rows"), alert)`. */
export function label(text: string): Label {
  if (typeof text !== "string") throw new DagError(`label() takes text. It got ${preview(text)}.`);
  return { [LABEL]: text };
}

function labelOf(step: unknown): string | undefined {
  return (step as Partial<Label> | null | undefined)?.[LABEL];
}

export function nodeOf(end: unknown): Node {
  const source = sourceOf(end);
  const node = (end as Partial<Linkable> | null | undefined)?.[NODE];
  if (node && source?.kind !== "item") return node;
  if (source?.kind === "xcom") return source.task;
  const advice =
    typeof end === "function" && !source ? " Call a task's definition to add it: load(), not load." : "";
  throw new DagError(`Only tasks and groups can be put in order, and this is ${preview(end)}.${advice}`);
}

function nodesOf(step: unknown): Node[] {
  return Array.isArray(step) ? step.map(nodeOf) : [nodeOf(step)];
}

/** Those with no upstream among the others. */
export function rootsOf(tasks: ReadonlySet<TaskNode>): TaskNode[] {
  return [...tasks].filter((task) => ![...task.upstream].some((upstream) => tasks.has(upstream)));
}

/** As in Airflow, what follows a group waits for its last work tasks, and not for its teardowns. */
function leavesOf({ tasks }: GroupNode): TaskNode[] {
  const inside = (others: Iterable<TaskNode>): TaskNode[] => [...others].filter((other) => tasks.has(other));
  const ends = new Set([...tasks].filter((task) => inside(task.downstream.keys()).length === 0));
  for (const end of ends) {
    if (!end.isTeardown) continue;
    for (const upstream of inside(end.upstream)) {
      const isLastWork =
        !upstream.isSetup && inside(upstream.downstream.keys()).every((task) => task.isTeardown);
      if (upstream.isTeardown || isLastWork) ends.add(upstream);
    }
  }
  return [...ends].filter((task) => !task.isTeardown);
}

function exitsOf(node: Node): TaskNode[] {
  if (!("tasks" in node)) return [node];
  const leaves = leavesOf(node);
  return leaves.length > 0 ? leaves : [...node.upstream];
}

function link(upstream: Node[], downstream: Node[], text: string | null): void {
  const exits = upstream.flatMap(exitsOf);
  for (const node of downstream) {
    const entries = "tasks" in node ? rootsOf(node.tasks) : [node];
    for (const exit of exits) {
      if ("tasks" in node) node.upstream.add(exit);
      for (const entry of entries) connect(exit, entry, text);
    }
  }
}

function linkEach(steps: Step[], join: (nodes: Node[], text: string | null) => void): void {
  let text: string | null = null;
  for (const step of steps) {
    if (labelOf(step) === undefined) join(nodesOf(step), text);
    else text = labelOf(step) ?? null;
  }
  if (labelOf(steps.at(-1)) !== undefined) {
    throw new DagError(`Put label("${text}") before the task that its edge leads to or from.`);
  }
}

export function linkable(node: Node): Linkable {
  return {
    [NODE]: node,
    after(...steps) {
      linkEach(steps, (others, text) => link(others, [node], text));
      return this;
    },
    before(...steps) {
      linkEach(steps, (others, text) => link([node], others, text));
      return this;
    },
  };
}

function chainWith(steps: Step[], pairsLists: boolean): void {
  let previous: Step | undefined;
  let text: string | null = null;
  for (const [index, step] of steps.entries()) {
    if (labelOf(step) !== undefined) {
      text = labelOf(step) ?? null;
      if (!previous || index === steps.length - 1)
        throw new DagError(`Put label("${text}") between two steps.`);
      continue;
    }
    const [from, to] = [previous ? nodesOf(previous) : [], nodesOf(step)];
    // An empty list would otherwise cut the chain in two.
    if (to.length === 0) continue;
    if (!pairsLists || !Array.isArray(previous) || !Array.isArray(step)) link(from, to, text);
    else if (from.length === to.length) from.forEach((node, at) => link([node], to.slice(at, at + 1), text));
    else {
      throw new DagError(
        `chain() pairs off neighbouring lists, but these have ${from.length} and ${to.length} tasks. ` +
          "To put each of one before each of the other, use chainLinear().",
      );
    }
    [previous, text] = [step, null];
  }
}

/** Puts each step before the next. Two lists in a row are paired off, as in Airflow. */
export function chain(...steps: Step[]): void {
  chainWith(steps, true);
}

/** Like `chain`, but each task of a list goes before each task of the next. */
export function chainLinear(...steps: Step[]): void {
  chainWith(steps, false);
}
