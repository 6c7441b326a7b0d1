import { Namespace } from "../builtins/globals.ts";
import { atLine, fail } from "../errors.ts";
import { Fragment, type Piece } from "../fragment.ts";
import { checkSize, MAX_DEPTH } from "../limits.ts";
import { equals } from "../python/comparison.ts";
import { bind, define, type Given, object } from "../python/functions.ts";
import { asItems, type Callable, isTrue, lookup, tuple, Undefined, type Value } from "../python/values.ts";
import type { Assignee, Loop, MacroDefinition, Statement } from "../syntax/tree.ts";
import { apply, asCallable, evaluate, evaluateArguments, piecesOf } from "./expressions.ts";
import { childOf, type Frame, readName, spend } from "./frame.ts";

interface Output {
  pieces: Piece[];
  size: number;
}

async function capture(frame: Frame, write: (output: Output) => Promise<void>): Promise<Fragment> {
  if (++frame.rendering.depth > MAX_DEPTH) fail(`macros and blocks are nested more than ${MAX_DEPTH} deep`);
  const output: Output = { pieces: [], size: 0 };
  await write(output);
  frame.rendering.depth--;
  return new Fragment(output.pieces);
}

export function renderBody(body: Statement[], frame: Frame): Promise<Fragment> {
  return capture(frame, (output) => runAll(body, frame, output));
}

async function runAll(body: Statement[], frame: Frame, output: Output): Promise<void> {
  for (const statement of body) {
    try {
      for (const piece of await run(statement, frame, output)) {
        output.size = checkSize(output.size + piece.text.length);
        spend(frame, 0.1);
        output.pieces.push(piece);
      }
    } catch (error) {
      throw atLine(error, statement.line);
    }
  }
}

/** Returns what the statement itself prints; the statements inside it write to the output. */
async function run(node: Statement, frame: Frame, output: Output): Promise<Piece[]> {
  switch (node.kind) {
    case "text":
      return node.text ? [{ text: node.text, isCode: true, line: node.line }] : [];
    case "print":
      return piecesOf(await evaluate(node.value, frame), node.line);
    case "do":
      await evaluate(node.value, frame);
      return [];
    case "if":
      await runAll(isTrue(await evaluate(node.condition, frame)) ? node.body : node.otherwise, frame, output);
      return [];
    case "for":
      await runLoop(node, await evaluate(node.items, frame), frame, output, 0);
      return [];
    case "set":
      await assign(node.assignee, await evaluate(node.value, frame), frame);
      return [];
    case "block": {
      let value: Value = await renderBody(node.body, childOf(frame));
      for (const filter of node.filters) value = await apply("filter", filter, value, frame);
      if (!node.assignee) return piecesOf(value, node.line);
      await assign(node.assignee, value, frame);
      return [];
    }
    case "with": {
      const inner = childOf(frame);
      for (const [assignee, value] of node.bindings)
        await assign(assignee, await evaluate(value, frame), inner);
      await runAll(node.body, inner, output);
      return [];
    }
    case "macro":
      frame.variables.set(node.macro.name, createMacro(node.macro, frame));
      return [];
    case "call": {
      const macro = asCallable(await evaluate(node.subject, frame));
      const [args, keywords] = await evaluateArguments(node.args, frame);
      return piecesOf(await macro(args, keywords.set("caller", createMacro(node.caller, frame))), node.line);
    }
  }
}

async function assign(assignee: Assignee, value: Value, frame: Frame): Promise<void> {
  if (Array.isArray(assignee)) {
    const items = asItems(value);
    if (items.length !== assignee.length)
      fail(`can't unpack ${items.length} values into ${assignee.length} names`);
    for (const [index, part] of assignee.entries()) await assign(part, items[index] ?? null, frame);
  } else if (assignee.attribute === undefined) {
    frame.variables.set(assignee.name, value);
  } else {
    const owner = await readName(frame, assignee.name);
    if (!(owner instanceof Namespace))
      fail(`can't set an attribute of '${assignee.name}'; make it with namespace()`);
    owner.attributes.set(assignee.attribute, value);
  }
}

async function runLoop(
  loop: Loop,
  source: Value,
  frame: Frame,
  output: Output,
  depth: number,
): Promise<void> {
  const frameFor = async (item: Value): Promise<Frame> => {
    spend(frame, 1);
    const pass = childOf(frame);
    await assign(loop.assignee, item, pass);
    return pass;
  };
  const items: Value[] = [];
  for (const item of asItems(source)) {
    if (!loop.condition || isTrue(await evaluate(loop.condition, await frameFor(item)))) items.push(item);
  }
  if (items.length === 0) return runAll(loop.otherwise, childOf(frame), output);

  let lastSeen: Value | undefined;
  const changed: Callable = (args) => {
    const differs = lastSeen === undefined || !equals(lastSeen, args);
    lastSeen = args;
    return differs;
  };
  const recurse = define("items", (inner) =>
    capture(frame, (nested) => runLoop(loop, inner ?? null, frame, nested, depth + 1)),
  );
  for (const [index, item] of items.entries()) {
    const pass = await frameFor(item);
    const attribute = (name: string): Given =>
      name === "changed" ? changed : loopAttribute(name, items, index, depth);
    pass.variables.set("loop", object("loop", attribute, loop.recursive ? recurse : undefined));
    await runAll(loop.body, pass, output);
  }
}

function loopAttribute(name: string, items: Value[], index: number, depth: number): Given {
  const { length } = items;
  const counts = {
    index: index + 1,
    index0: index,
    revindex: length - index,
    revindex0: length - index - 1,
    length,
    depth: depth + 1,
    depth0: depth,
  };
  const count = lookup(counts, name);
  if (count !== undefined) return BigInt(count);
  const cycle: Callable = (choices) => choices[index % choices.length] ?? null;
  return lookup<Given>(
    {
      first: index === 0,
      last: index === length - 1,
      previtem: items[index - 1],
      nextitem: items[index + 1],
      cycle,
    },
    name,
  );
}

function createMacro(macro: MacroDefinition, home: Frame): Callable {
  const names = macro.parameters.map(({ name }) => name);
  return async (args, given) => {
    const frame = childOf(home);
    const keywords = new Map(given);
    frame.variables.set(
      "caller",
      keywords.get("caller") ?? new Undefined(`'${macro.name}' has no caller; use it in {% call %}`),
    );
    keywords.delete("caller");
    if (macro.takesVarargs) frame.variables.set("varargs", tuple(args.slice(names.length)));
    if (macro.takesKwargs) {
      const extra = [...keywords].filter(([name]) => !names.includes(name));
      for (const [name] of extra) keywords.delete(name);
      frame.variables.set("kwargs", new Map<Value, Value>(extra));
    }
    const values = bind(names, macro.takesVarargs ? args.slice(0, names.length) : args, keywords);
    for (const [index, { name, fallback }] of macro.parameters.entries()) {
      let value = values[index];
      if (value === undefined)
        value = fallback
          ? await evaluate(fallback, frame)
          : new Undefined(`'${macro.name}' was not given '${name}'`);
      frame.variables.set(name, value);
    }
    return renderBody(macro.body, frame);
  };
}
