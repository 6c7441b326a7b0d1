import { failSyntax } from "../errors.ts";
import { MAX_DEPTH } from "../limits.ts";
import type { Token } from "./lexer.ts";

export interface Cursor {
  tokens: Token[];
  index: number;
  depth: number;
}

export function peek(cursor: Cursor, ahead = 0): Token {
  return (
    cursor.tokens[cursor.index + ahead] ?? { type: "end", text: "", line: cursor.tokens.at(-1)?.line ?? 1 }
  );
}

export function next(cursor: Cursor): Token {
  const token = peek(cursor);
  cursor.index++;
  return token;
}

export function sees(cursor: Cursor, ...texts: string[]): boolean {
  const token = peek(cursor);
  return token.type !== "text" && texts.includes(token.text);
}

export function accept(cursor: Cursor, ...texts: string[]): string | undefined {
  return sees(cursor, ...texts) ? next(cursor).text : undefined;
}

export function unexpected(cursor: Cursor, wanted: string): never {
  const token = peek(cursor);
  return failSyntax(`expected ${wanted}, but found '${token.text}'`, token.line);
}

export function expect(cursor: Cursor, text: string): void {
  if (!accept(cursor, text)) unexpected(cursor, `'${text}'`);
}

export function expectName(cursor: Cursor): string {
  return peek(cursor).type === "name" ? next(cursor).text : unexpected(cursor, "a name");
}

/** Reads comma-separated items and the closer after them. */
export function listUntil<T>(cursor: Cursor, closer: string, read: () => T): T[] {
  const items: T[] = [];
  while (!sees(cursor, closer)) {
    items.push(read());
    if (!accept(cursor, ",")) break;
  }
  expect(cursor, closer);
  return items;
}

export function nested<T>(cursor: Cursor, read: () => T): T {
  if (++cursor.depth > MAX_DEPTH) failSyntax(`nested more than ${MAX_DEPTH} deep`, peek(cursor).line);
  const result = read();
  cursor.depth--;
  return result;
}
