// Cuts a script into statements, and turns Python's placeholders into the server's own.
import { type SqlLexing, type SqlToken, sqlTokens } from "../../index.ts";

/** A list for `%s`, `$1` or `?`, or an object for `%(name)s`. */
export type SqlParameters = readonly unknown[] | Record<string, unknown>;

export interface Statement {
  text: string;
  values?: unknown[];
  /** Its first word, in lower case. */
  verb: string;
}

function isCode({ kind }: SqlToken): boolean {
  return kind !== "space" && kind !== "comment";
}

function split(tokens: SqlToken[]): SqlToken[][] {
  const statements: SqlToken[][] = [[]];
  let [brackets, blocks, last] = [0, 0, ""];
  for (const token of tokens) {
    const word = token.text.toLowerCase();
    if (word === "(" || word === ")") brackets += word === "(" ? 1 : -1;
    if ((word === "atomic" && last === "begin") || (word === "case" && blocks > 0)) blocks++;
    if (word === "end" && blocks > 0) blocks--;
    if (isCode(token)) last = word;
    if (word === ";" && brackets <= 0 && blocks === 0) statements.push([]);
    else statements.at(-1)?.push(token);
  }
  return statements.filter((statement) => statement.some(isCode));
}

export function toParameter(value: unknown, { dialect }: SqlLexing): unknown {
  if (value === undefined) throw new Error("A parameter is undefined. Use null for NULL.");
  if (typeof value !== "object" || value === null || Buffer.isBuffer(value)) return value;
  if (value instanceof Uint8Array) return Buffer.from(value);
  const date = "toJSDate" in value ? (value as { toJSDate(): Date }).toJSDate() : value;
  if (date instanceof Date) return dialect === "postgres" ? date.toISOString() : date;
  return Array.isArray(value) && dialect === "postgres" ? value : JSON.stringify(value);
}

function checkPercentSigns(tokens: SqlToken[]): void {
  const code = tokens.filter(isCode);
  const isDoubled = ({ kind, text }: SqlToken, at: number): boolean =>
    kind === "quoted" && /%%[a-z]/i.test(text) && !/like$/i.test(code[at - 1]?.text ?? "");
  if (code.some(isDoubled))
    throw new Error(
      "Inside quotes, %% is two percent signs here. Write one, or pass that text as a parameter.",
    );
}

function bind(tokens: SqlToken[], parameters: SqlParameters, lexing: SqlLexing): Omit<Statement, "verb"> {
  const isList = Array.isArray(parameters);
  const values: unknown[] = [];
  let positional = 0;
  const placeholder = (value: unknown): string => {
    values.push(toParameter(value, lexing));
    return lexing.dialect === "postgres" ? `$${values.length}` : "?";
  };

  function replace(found: string, name: string | undefined, before: string): string {
    if (found === "%%") return "%";
    if (isList === (name !== undefined))
      throw new Error(`The SQL has ${found}, so parameters must be ${isList ? "an object" : "a list"}.`);
    if (name !== undefined && !Object.hasOwn(parameters, name))
      throw new Error(`The SQL has ${found}, but parameters has no "${name}".`);
    const value = (parameters as Record<string, unknown>)[name ?? positional++];
    if (name === undefined && positional > (parameters.length as number)) return "";
    if (!Array.isArray(value) || !/\bin\s*$/i.test(before)) return placeholder(value);
    if (value.length === 0) throw new Error(`The list for ${found} is empty, and SQL has no empty IN.`);
    return `(${value.map(placeholder).join(", ")})`;
  }

  let [text, code, hasOwnPlaceholders] = ["", "", false];
  for (const token of [...tokens, { kind: "comment", text: "" }]) {
    if (token.kind === "word" || token.kind === "sign" || token.kind === "space") {
      code += token.text;
      hasOwnPlaceholders ||= (lexing.dialect === "postgres" ? /^\$\d+$/ : /^\?$/).test(token.text);
      continue;
    }
    text += code.replace(/%%|%(?:\(([^()]+)\))?s\b/g, (found, name: string | undefined, at: number) =>
      replace(found, name, code.slice(Math.max(0, at - 100), at)),
    );
    [text, code] = [text + token.text, ""];
  }
  if (positional > 0 && positional !== parameters.length)
    throw new Error(
      `The statement has ${positional} of %s, but there are ${parameters.length as number} parameters.`,
    );
  if (values.length > 0) checkPercentSigns(tokens);
  if (values.length > 0) return { text, values };
  return hasOwnPlaceholders && isList
    ? { text, values: parameters.map((value) => toParameter(value, lexing)) }
    : { text };
}

/** Each statement that has placeholders gets the parameters. */
export function statementsOf(
  sql: string | readonly string[],
  parameters: SqlParameters | undefined,
  lexing: SqlLexing,
): Statement[] {
  const isBinding = parameters !== undefined && Object.keys(parameters).length > 0;
  const statements = [sql].flat().flatMap((script) => {
    const tokens = sqlTokens(script, lexing);
    const parts = split(tokens);
    // MySQL's procedures have semicolons inside, so there the server does the cutting.
    const isWhole = lexing.dialect === "mysql" && parts.some(isCompound);
    return (isWhole ? [tokens] : parts).map((part) => ({
      verb: part.find(isCode)?.text.toLowerCase() ?? "",
      ...(isBinding ? bind(part, parameters, lexing) : { text: part.map(({ text }) => text).join("") }),
    }));
  });
  if (statements.length === 0) throw new Error("The SQL holds no statement.");
  if (isBinding && statements.every(({ values }) => !values))
    throw new Error(
      "There are parameters, but no placeholder for them. Write %s or %(name)s, outside quotes.",
    );
  return statements;
}

function isCompound(tokens: SqlToken[]): boolean {
  const words = tokens.filter(isCode).map(({ kind, text }) => (kind === "quoted" ? "" : text));
  const start = words.slice(0, 16).join(" ");
  return /^(create\b[^(]*(\( \)[^(]*)?\b(procedure|function|trigger|event)|begin \w+|if|case|while|repeat|loop|for|\w+ :)\b/i.test(
    start,
  );
}
