import type { DagGraph } from "../sdk/graph.ts";

export interface Difference {
  /** Such as `schedule.startDate` or `tasks["load"].pool`. */
  field: string;
  first: unknown;
  second: unknown;
}

function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** People know a task or a param by its name, not by its place in a list. */
function stepInto(parent: object, key: string, child: unknown): string {
  if (!Array.isArray(parent)) return `.${key}`;
  const name = isContainer(child) ? (child.taskId ?? child.name) : undefined;
  return `[${typeof name === "string" ? JSON.stringify(name) : key}]`;
}

function differenceIn(first: unknown, second: unknown): Difference | undefined {
  if (!isContainer(first) || !isContainer(second) || Array.isArray(first) !== Array.isArray(second)) {
    return first === second ? undefined : { field: "", first, second };
  }
  for (const key of new Set([...Object.keys(first), ...Object.keys(second)])) {
    const inner = differenceIn(first[key], second[key]);
    if (inner) return { ...inner, field: stepInto(first, key, first[key] ?? second[key]) + inner.field };
  }
  return undefined;
}

/** The first field in which two graphs differ. */
export function graphDifference(first: DagGraph, second: DagGraph): Difference | undefined {
  const difference = differenceIn(first, second);
  return difference && { ...difference, field: difference.field.slice(1) };
}
