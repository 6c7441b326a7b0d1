import { find } from "../builtins/filters.ts";
import { atLine, fail } from "../errors.ts";
import { Fragment, type Piece, reshape } from "../fragment.ts";
import { getAttribute, getItem, getSlice } from "../python/access.ts";
import { operate } from "../python/arithmetic.ts";
import { compare, dictOf } from "../python/comparison.ts";
import { show } from "../python/printing.ts";
import {
  asDict,
  asItems,
  asText,
  type Callable,
  isNumeric,
  isTrue,
  type Keywords,
  PyObject,
  resolve,
  tuple,
  typeName,
  Undefined,
  type Value,
} from "../python/values.ts";
import type { Argument, Expression, FilterCall } from "../syntax/tree.ts";
import { type Frame, readName, spend, spendOn } from "./frame.ts";

/** Filters and methods that only tidy text, so that code given to them is still code afterwards. */
const RESHAPERS = new Set("trim strip lstrip rstrip indent upper lower title capitalize replace".split(" "));

export async function evaluate(node: Expression, frame: Frame): Promise<Value> {
  try {
    spend(frame, 1);
    const value = await compute(node, frame);
    if (node.kind === "binary" || node.kind === "filter" || node.kind === "call") spendOn(frame, value);
    return value;
  } catch (error) {
    throw atLine(error, node.line);
  }
}

async function evaluateAll(nodes: Expression[], frame: Frame): Promise<Value[]> {
  const values: Value[] = [];
  for (const node of nodes) values.push(await evaluate(node, frame));
  return values;
}

async function compute(node: Expression, frame: Frame): Promise<Value> {
  switch (node.kind) {
    case "literal":
      return node.value;
    case "name":
      return readName(frame, node.name);
    case "list":
      return evaluateAll(node.items, frame);
    case "tuple":
      return tuple(await evaluateAll(node.items, frame));
    case "dict": {
      const pairs: Value[][] = [];
      for (const entry of node.entries) pairs.push(await evaluateAll(entry, frame));
      return dictOf(pairs);
    }
    case "attribute":
      return getAttribute(await evaluate(node.subject, frame), node.name);
    case "item":
      return getItem(await evaluate(node.subject, frame), await evaluate(node.key, frame));
    case "slice":
      return getSlice(await evaluate(node.subject, frame), await evaluateAll(node.bounds, frame));
    case "call":
      return call(node.subject, node.args, frame);
    case "filter":
    case "test":
      return apply(node.kind, node, await evaluate(node.subject, frame), frame);
    case "unary":
      return unary(node.operator, await evaluate(node.subject, frame));
    case "binary":
      return binary(node, frame);
    case "compare":
      return compareChain(node, frame);
    case "conditional": {
      const chosen = isTrue(await evaluate(node.condition, frame)) ? node.value : node.otherwise;
      // `{{ '--full' if full else '' }}` means no argument, not an empty one.
      if (chosen?.kind === "literal" && chosen.value === "") return new Fragment([]);
      return chosen ? evaluate(chosen, frame) : new Undefined("the inline if has no else", true);
    }
  }
}

function unary(operator: string, given: Value): Value {
  if (operator === "not") return !isTrue(given);
  const value = resolve(given);
  if (!isNumeric(value) && !(value instanceof PyObject))
    fail(`${typeName(value)} can't take the sign ${operator}`);
  return operate("*", value, operator === "-" ? -1n : 1n);
}

export function piecesOf(value: Value, line: number): Piece[] {
  if (value instanceof Fragment) return value.pieces;
  return value instanceof Undefined && value.isSilent
    ? []
    : [{ text: show(value), isCode: false, value, line }];
}

async function binary(node: Expression & { kind: "binary" }, frame: Frame): Promise<Value> {
  const { operator, line } = node;
  const left = await evaluate(node.left, frame);
  if (operator === "and" || operator === "or")
    return isTrue(left) === (operator === "or") ? left : evaluate(node.right, frame);
  const right = await evaluate(node.right, frame);
  const result = operator === "~" ? show(left) + show(right) : operate(operator, left, right);
  const joinsCode =
    (operator === "~" || operator === "+") && (left instanceof Fragment || right instanceof Fragment);
  return joinsCode ? new Fragment([...piecesOf(left, line), ...piecesOf(right, line)]) : result;
}

async function compareChain(node: Expression & { kind: "compare" }, frame: Frame): Promise<boolean> {
  let left = await evaluate(node.first, frame);
  for (const [operator, operand] of node.rest) {
    const right = await evaluate(operand, frame);
    spendOn(frame, right);
    if (!compare(operator, left, right)) return false;
    left = right;
  }
  return true;
}

export async function evaluateArguments(nodes: Argument[], frame: Frame): Promise<[Value[], Keywords]> {
  let args: Value[] = [];
  const keywords: Keywords = new Map();
  for (const { name, value: node } of nodes) {
    const value = await evaluate(node, frame);
    if (name === undefined) args.push(value);
    else if (name === "*") args = [...args, ...asItems(value)];
    else if (name === "**") for (const [key, item] of asDict(value)) keywords.set(asText(key), item);
    else keywords.set(name, value);
  }
  return [args, keywords];
}

export function asCallable(given: Value): Callable {
  const value = resolve(given);
  if (typeof value === "function") return value;
  return (
    (value instanceof PyObject ? value.call : undefined) ??
    fail(`can't call ${typeName(value)}; leave out the ()`)
  );
}

/** Runs a filter or method on its subject, keeping a fragment's code as code where that is safe. */
async function runOn(
  subject: Value,
  { name, args }: FilterCall,
  frame: Frame,
  run: (subject: Value) => Promise<Value>,
): Promise<Value> {
  spendOn(frame, subject);
  const isTidying = RESHAPERS.has(name) && args.every(({ value }) => value.kind === "literal");
  return subject instanceof Fragment && isTidying
    ? reshape(subject, async (text) => show(await run(text)))
    : run(subject);
}

export async function apply(
  kind: "filter" | "test",
  use: FilterCall,
  subject: Value,
  frame: Frame,
): Promise<Value> {
  const found = find(frame.rendering.library, kind, use.name);
  const args = await evaluateArguments(use.args, frame);
  return kind === "test"
    ? found(subject, ...args)
    : runOn(subject, use, frame, async (value) => found(value, ...args));
}

async function call(callee: Expression, nodes: Argument[], frame: Frame): Promise<Value> {
  const subject = await evaluate(callee.kind === "attribute" ? callee.subject : callee, frame);
  const args = await evaluateArguments(nodes, frame);
  if (callee.kind !== "attribute") return asCallable(subject)(...args);
  const run = async (value: Value): Promise<Value> =>
    asCallable(await getAttribute(value, callee.name))(...args);
  // Appending takes no longer for a long list, so it is not charged by size.
  return callee.name === "append"
    ? run(subject)
    : runOn(subject, { name: callee.name, args: nodes }, frame, run);
}
