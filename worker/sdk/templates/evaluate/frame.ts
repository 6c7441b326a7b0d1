import { type Names, REPLACED_NAMES } from "../airflow/context.ts";
import type { Library } from "../builtins/filters.ts";
import { fail } from "../errors.ts";
import { Fragment } from "../fragment.ts";
import { checkSize, MAX_STEPS } from "../limits.ts";
import { suggestion } from "../python/access.ts";
import { lookup, Undefined, type Value } from "../python/values.ts";

/** What lasts for one whole rendering. */
export interface Rendering {
  names: Names;
  library: Library;
  steps: number;
  depth: number;
}

/** The variables of a loop pass, macro call or block, which don't outlive it. */
export interface Frame {
  rendering: Rendering;
  variables: Map<string, Value>;
  parent?: Frame;
}

export function childOf(parent: Frame): Frame {
  return { rendering: parent.rendering, variables: new Map(), parent };
}

export async function readName(frame: Frame, name: string): Promise<Value> {
  const held = frame.variables.get(name);
  if (held !== undefined) return held;
  if (frame.parent) return readName(frame.parent, name);
  const make = lookup(frame.rendering.names, name);
  if (!make) {
    const replacement = lookup(REPLACED_NAMES, name);
    const hint = replacement
      ? `; write ${replacement}`
      : suggestion(name, Object.keys(frame.rendering.names));
    return new Undefined(`'${name}' is undefined${hint}`);
  }
  const value = await make();
  frame.variables.set(name, value);
  return value;
}

export function spend({ rendering }: Frame, steps: number): void {
  rendering.steps += steps;
  if (rendering.steps > MAX_STEPS)
    fail(`rendering is past the limit of ${MAX_STEPS} steps; do heavy work in a task`);
}

/** Counts the work of handling a value, which grows with its size. */
export function spendOn(frame: Frame, value: Value): void {
  if (typeof value === "string") spend(frame, checkSize(value.length) / 1000);
  else if (Array.isArray(value)) spend(frame, checkSize(value.length) / 100);
  else if (value instanceof Fragment)
    spend(frame, checkSize(value.text.length) / 1000 + value.pieces.length / 10);
}
