import { failSyntax } from "../errors.ts";
import { accept, type Cursor, expect, expectName, listUntil, nested, next, peek, sees } from "./cursor.ts";
import { parseExpression, parseFilterCall, parseOr, parseTuple } from "./expressions.ts";
import { tokenize } from "./lexer.ts";
import type { Assignee, Expression, FilterCall, MacroDefinition, Statement } from "./tree.ts";

const TAGS = new Map<string, (cursor: Cursor, line: number) => Statement>([
  ["if", parseIf],
  ["for", parseFor],
  ["set", parseSet],
  ["with", parseWith],
  ["call", parseCall],
  ["filter", parseFilterBlock],
  ["macro", parseMacro],
  ["do", (cursor, line) => ({ kind: "do", value: parseTuple(cursor), line })],
]);

export function parseTemplate(source: string): Statement[] {
  return parseUntil({ tokens: tokenize(source), index: 0, depth: 0 }, [], 1);
}

/** Reads statements up to one of the closing tags, and leaves the cursor on that tag's name. */
function parseUntil(cursor: Cursor, closers: string[], openedAt: number): Statement[] {
  const body: Statement[] = [];
  const closer = closers.at(-1);
  for (;;) {
    const { type, text, line } = next(cursor);
    if (type === "end")
      return closer ? failSyntax(`this block is never closed; add {% ${closer} %}`, openedAt) : body;
    if (type === "text") body.push({ kind: "text", text, line });
    else if (text === "{{") {
      body.push({ kind: "print", value: parseTuple(cursor), line });
      expect(cursor, "}}");
    } else if (sees(cursor, ...closers)) return body;
    else {
      const tag = expectName(cursor);
      const hint = closer
        ? `the open block needs {% ${closer} %}`
        : `tags are ${[...TAGS.keys()].join(", ")} and raw`;
      const parse = TAGS.get(tag) ?? failSyntax(`unexpected tag '${tag}'; ${hint}`, line);
      body.push(nested(cursor, () => parse(cursor, line)));
      expect(cursor, "%}");
    }
  }
}

function parseBody(cursor: Cursor, closers: string[], line: number): Statement[] {
  accept(cursor, ":");
  expect(cursor, "%}");
  return parseUntil(cursor, closers, line);
}

function parseLastBody(cursor: Cursor, closer: string, line: number): Statement[] {
  const body = parseBody(cursor, [closer], line);
  next(cursor);
  return body;
}

function parseIf(cursor: Cursor, line: number): Statement {
  const condition = parseTuple(cursor, parseOr);
  const body = parseBody(cursor, ["elif", "else", "endif"], line);
  const closer = next(cursor);
  if (closer.text === "elif")
    return { kind: "if", condition, body, otherwise: [parseIf(cursor, closer.line)], line };
  const otherwise = closer.text === "else" ? parseLastBody(cursor, "endif", line) : [];
  return { kind: "if", condition, body, otherwise, line };
}

function parseAssignee(cursor: Cursor): Assignee {
  const one = (): Assignee =>
    accept(cursor, "(")
      ? nested(cursor, () => listUntil(cursor, ")", one))
      : { name: expectName(cursor), attribute: accept(cursor, ".") && expectName(cursor) };
  const first = one();
  const all = [first];
  while (accept(cursor, ",")) all.push(one());
  return all.length > 1 ? all : first;
}

function parseFor(cursor: Cursor, line: number): Statement {
  const assignee = parseAssignee(cursor);
  expect(cursor, "in");
  const items = parseTuple(cursor, parseOr);
  const condition = accept(cursor, "if") ? parseExpression(cursor) : undefined;
  const recursive = accept(cursor, "recursive") !== undefined;
  const body = parseBody(cursor, ["else", "endfor"], line);
  const otherwise = next(cursor).text === "else" ? parseLastBody(cursor, "endfor", line) : [];
  return { kind: "for", assignee, items, condition, recursive, body, otherwise, line };
}

function parseFilters(cursor: Cursor): FilterCall[] {
  const filters: FilterCall[] = [];
  while (accept(cursor, "|")) filters.push(parseFilterCall(cursor));
  return filters;
}

function parseSet(cursor: Cursor, line: number): Statement {
  const assignee = parseAssignee(cursor);
  if (accept(cursor, "=")) return { kind: "set", assignee, value: parseTuple(cursor), line };
  return {
    kind: "block",
    assignee,
    filters: parseFilters(cursor),
    body: parseLastBody(cursor, "endset", line),
    line,
  };
}

function parseFilterBlock(cursor: Cursor, line: number): Statement {
  const filters = [parseFilterCall(cursor), ...parseFilters(cursor)];
  return { kind: "block", filters, body: parseLastBody(cursor, "endfilter", line), line };
}

function parseWith(cursor: Cursor, line: number): Statement {
  const bindings: [Assignee, Expression][] = [];
  while (!sees(cursor, "%}")) {
    if (bindings.length > 0) expect(cursor, ",");
    const assignee = parseAssignee(cursor);
    expect(cursor, "=");
    bindings.push([assignee, parseExpression(cursor)]);
  }
  return { kind: "with", bindings, body: parseLastBody(cursor, "endwith", line), line };
}

function parseParameters(cursor: Cursor): MacroDefinition["parameters"] {
  expect(cursor, "(");
  return listUntil(cursor, ")", () => ({
    name: expectName(cursor),
    fallback: accept(cursor, "=") ? parseExpression(cursor) : undefined,
  }));
}

function parseMacroBody(cursor: Cursor, closer: string): Omit<MacroDefinition, "name" | "parameters"> {
  const start = cursor.index;
  const body = parseLastBody(cursor, closer, peek(cursor).line);
  const reads = (name: string): boolean =>
    cursor.tokens.slice(start, cursor.index).some((token) => token.type === "name" && token.text === name);
  return { body, takesVarargs: reads("varargs"), takesKwargs: reads("kwargs") };
}

function parseMacro(cursor: Cursor, line: number): Statement {
  const signature = { name: expectName(cursor), parameters: parseParameters(cursor) };
  return { kind: "macro", macro: { ...signature, ...parseMacroBody(cursor, "endmacro") }, line };
}

function parseCall(cursor: Cursor, line: number): Statement {
  const parameters = sees(cursor, "(") ? parseParameters(cursor) : [];
  const call = parseExpression(cursor);
  if (call.kind !== "call") failSyntax("{% call %} needs a call, as in {% call name() %}", line);
  return { ...call, caller: { name: "caller", parameters, ...parseMacroBody(cursor, "endcall") } };
}
