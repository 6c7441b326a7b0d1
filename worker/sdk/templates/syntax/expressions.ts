import {
  accept,
  type Cursor,
  expect,
  expectName,
  listUntil,
  nested,
  next,
  peek,
  sees,
  unexpected,
} from "./cursor.ts";
import { decodeString } from "./lexer.ts";
import type { Argument, Expression, FilterCall } from "./tree.ts";

/** From the loosest to the tightest. All associate to the left, in Jinja2 even `**`. */
const ARITHMETIC = [["+", "-"], ["~"], ["*", "/", "//", "%"], ["**"]];
const CONSTANTS = new Map(
  Object.entries({ true: true, True: true, false: false, False: false, none: null, None: null }),
);

/** An expression, or several that commas make a tuple. */
export function parseTuple(cursor: Cursor, read = parseExpression): Expression {
  const first = read(cursor);
  if (!sees(cursor, ",")) return first;
  const items = [first];
  while (accept(cursor, ",") && !sees(cursor, "}}", "%}", ")")) items.push(read(cursor));
  return { kind: "tuple", items, line: first.line };
}

export function parseExpression(cursor: Cursor): Expression {
  return nested(cursor, () => {
    let value = parseOr(cursor);
    while (accept(cursor, "if")) {
      const condition = parseOr(cursor);
      const otherwise = accept(cursor, "else") ? parseExpression(cursor) : undefined;
      value = { kind: "conditional", condition, value, otherwise, line: value.line };
    }
    return value;
  });
}

function parseChain(cursor: Cursor, operators: string[], read: () => Expression): Expression {
  let left = read();
  while (sees(cursor, ...operators)) {
    const { text: operator, line } = next(cursor);
    left = { kind: "binary", operator, left, right: read(), line };
  }
  return left;
}

export function parseOr(cursor: Cursor): Expression {
  return parseChain(cursor, ["or"], () => parseChain(cursor, ["and"], () => parseNot(cursor)));
}

function parseNot(cursor: Cursor): Expression {
  const { line } = peek(cursor);
  if (accept(cursor, "not")) {
    return { kind: "unary", operator: "not", subject: nested(cursor, () => parseNot(cursor)), line };
  }
  const first = parseArithmetic(cursor, 0);
  const rest: [string, Expression][] = [];
  while (sees(cursor, "==", "!=", "<", "<=", ">", ">=", "in", "not")) {
    const operator = next(cursor).text;
    if (operator === "not") expect(cursor, "in");
    rest.push([operator === "not" ? "not in" : operator, parseArithmetic(cursor, 0)]);
  }
  return rest.length > 0 ? { kind: "compare", first, rest, line } : first;
}

function parseArithmetic(cursor: Cursor, level: number): Expression {
  const operators = ARITHMETIC[level];
  if (!operators) return parseFiltersAndTests(cursor, parseSigned(cursor));
  return parseChain(cursor, operators, () => parseArithmetic(cursor, level + 1));
}

function parseSigned(cursor: Cursor): Expression {
  if (!sees(cursor, "-", "+")) return parsePostfix(cursor, parsePrimary(cursor));
  const { text: operator, line } = next(cursor);
  return { kind: "unary", operator, subject: nested(cursor, () => parseSigned(cursor)), line };
}

function parsePrimary(cursor: Cursor): Expression {
  const { type, text, line } = peek(cursor);
  if (type === "name") {
    const value = CONSTANTS.get(next(cursor).text);
    return value === undefined ? { kind: "name", name: text, line } : { kind: "literal", value, line };
  }
  if (type === "integer" || type === "float") {
    const digits = next(cursor).text.replaceAll("_", "");
    return { kind: "literal", value: type === "float" ? Number(digits) : BigInt(digits), line };
  }
  if (type === "string") {
    let value = "";
    while (peek(cursor).type === "string") value += decodeString(next(cursor).text);
    return { kind: "literal", value, line };
  }
  if (accept(cursor, "["))
    return { kind: "list", items: listUntil(cursor, "]", () => parseExpression(cursor)), line };
  if (accept(cursor, "{"))
    return { kind: "dict", entries: listUntil(cursor, "}", () => parseEntry(cursor)), line };
  if (!accept(cursor, "(")) unexpected(cursor, "an expression");
  const inner: Expression = sees(cursor, ")") ? { kind: "tuple", items: [], line } : parseTuple(cursor);
  expect(cursor, ")");
  return inner;
}

function parseEntry(cursor: Cursor): [Expression, Expression] {
  const key = parseExpression(cursor);
  expect(cursor, ":");
  return [key, parseExpression(cursor)];
}

function parsePostfix(cursor: Cursor, start: Expression): Expression {
  let subject = start;
  for (;;) {
    const { line } = peek(cursor);
    if (sees(cursor, "(")) subject = { kind: "call", subject, args: parseArguments(cursor), line };
    else if (accept(cursor, "[")) subject = parseSubscript(cursor, subject, line);
    else if (!accept(cursor, ".")) return subject;
    else if (peek(cursor).type === "integer")
      subject = { kind: "item", subject, key: parsePrimary(cursor), line };
    else subject = { kind: "attribute", subject, name: expectName(cursor), line };
  }
}

function parseSubscript(cursor: Cursor, subject: Expression, line: number): Expression {
  const bound = (): Expression =>
    sees(cursor, ":", "]") ? { kind: "literal", value: null, line } : parseTuple(cursor);
  if (sees(cursor, "]")) unexpected(cursor, "an expression");
  const key = bound();
  const bounds = [key];
  while (bounds.length < 3 && accept(cursor, ":")) bounds.push(bound());
  expect(cursor, "]");
  return bounds.length > 1 ? { kind: "slice", subject, bounds, line } : { kind: "item", subject, key, line };
}

function parseArguments(cursor: Cursor): Argument[] {
  if (!accept(cursor, "(")) return [];
  return listUntil(cursor, ")", () => {
    let name = accept(cursor, "*", "**");
    if (!name && peek(cursor, 1).text === "=") {
      name = expectName(cursor);
      next(cursor);
    }
    return { name, value: parseExpression(cursor) };
  });
}

export function parseFilterCall(cursor: Cursor): FilterCall {
  return { name: expectName(cursor), args: parseArguments(cursor) };
}

function parseFiltersAndTests(cursor: Cursor, start: Expression): Expression {
  let subject = start;
  for (;;) {
    const { line } = peek(cursor);
    if (accept(cursor, "|")) subject = { kind: "filter", subject, ...parseFilterCall(cursor), line };
    else if (accept(cursor, "is")) subject = parseTest(cursor, subject, line);
    else return subject;
  }
}

function parseTest(cursor: Cursor, subject: Expression, line: number): Expression {
  const negated = accept(cursor, "not");
  const name = expectName(cursor);
  const hasBareArgument =
    peek(cursor).type === "symbol" ? sees(cursor, "[", "{") : !sees(cursor, "else", "or", "and");
  const args = hasBareArgument
    ? [{ value: parsePostfix(cursor, parsePrimary(cursor)) }]
    : parseArguments(cursor);
  const test: Expression = { kind: "test", subject, name, args, line };
  return negated ? { kind: "unary", operator: "not", subject: test, line } : test;
}
