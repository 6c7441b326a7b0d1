// Tells SQL's strings, names and comments apart, as each server's own lexer does.

export type SqlDialect = "postgres" | "mysql" | "bigquery";

/** A dialect, with the server's settings that change where a string or a comment ends. */
export interface SqlLexing {
  dialect: SqlDialect;
  /** The quotes inside which a backslash escapes what follows. */
  backslashIn: string;
  /** MySQL reads a comment that starts with `!` as code, unless it names a later version. */
  skipsVersionedCode?: boolean;
  /** MariaDB's MSSQL mode has `[names]`. */
  hasBrackets?: boolean;
}

export interface SqlToken {
  /** A "word" is a name, a keyword or a number, with its dots. A "quoted" is a string or a quoted name. */
  kind: "space" | "comment" | "word" | "quoted" | "dollar" | "sign";
  text: string;
  /** What opens it: a quote, three of them, or a dollar quote's tag. */
  quote?: string;
  /** The letters before the quote, in lower case, such as the `e` of `E'..'`. */
  prefix?: string;
  hasEscapes?: boolean;
}

// NUL counts as a letter, since it stands for a value in a template's skeleton.
const WORD = /[\w$@.\0\u0080-\uffff]+/y;
const SPACE = /[ \t\n\r\f\v]+/y;
const DOLLAR_TAG = /\$([A-Za-z_\u0080-\uffff][\w\u0080-\uffff]*)?\$/y;

const SYNTAX: Record<SqlDialect, { word: RegExp; lineComment: RegExp; opening: RegExp }> = {
  postgres: {
    // A number ends before a dollar quote, and @ is an operator.
    word: /(?:\d[\w\0]*|\.|\$[\w\0]*|[\w\0\u0080-\uffff][\w$\0\u0080-\uffff]*)+/y,
    lineComment: /--[^\n\r]*/y,
    opening: /([ebxn](?=')|u&|)(['"])/iy,
  },
  mysql: {
    word: WORD,
    lineComment: /(#|--(?=[^\0!-~\u0080-\uffff]|$))[^\n]*/y,
    opening: /([bxn](?=')|)(['"`])/iy,
  },
  bigquery: { word: WORD, lineComment: /(#|--)[^\n\r]*/y, opening: /((?:rb|br|r|b)(?!`)|)('''|"""|['"`])/iy },
};

function matchAt(pattern: RegExp, source: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(source);
}

function endOfComment(source: string, start: number, nests: boolean): number {
  const marks = nests ? /\/\*|\*\//g : /\*\//g;
  marks.lastIndex = start + 2;
  for (let depth = 1, mark; (mark = marks.exec(source));) {
    depth += mark[0] === "/*" ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return source.length;
}

function endOfQuoted(
  source: string,
  from: number,
  quote: string,
  escapes: boolean,
  doubles: boolean,
): number {
  for (let at = from; at < source.length; at++) {
    if (escapes && source[at] === "\\") at++;
    else if (source.startsWith(quote, at)) {
      if (!doubles || source[at + 1] !== quote) return at + quote.length;
      at++;
    }
  }
  return source.length;
}

function readToken(source: string, at: number, lexing: SqlLexing, previous: SqlToken | undefined): SqlToken {
  const { dialect } = lexing;
  const { word, lineComment, opening } = SYNTAX[dialect];
  const upTo = (end: number): string => source.slice(at, end);
  let found;

  if ((found = matchAt(SPACE, source, at))) return { kind: "space", text: found[0] };
  if ((found = matchAt(lineComment, source, at))) return { kind: "comment", text: found[0] };
  if (source.startsWith("/*", at)) {
    found = dialect === "mysql" && !lexing.skipsVersionedCode && matchAt(/\/\*M?!\d*/y, source, at);
    if (found) return { kind: "sign", text: found[0] };
    return { kind: "comment", text: upTo(endOfComment(source, at, dialect === "postgres")) };
  }
  if ((found = matchAt(opening, source, at))) {
    const [opener, letters = "", quote = ""] = found;
    // PostgreSQL goes on with a string on the next line, by the rules of its first part.
    const continued =
      dialect === "postgres" && opener === "'" && previous?.quote === "'" ? previous.prefix : "";
    const prefix = continued || letters.toLowerCase();
    const hasEscapes =
      prefix === "e" || (lexing.backslashIn.includes(quote.charAt(0)) && !/^(x|u&)$/.test(prefix));
    const end = endOfQuoted(source, at + opener.length, quote, hasEscapes, dialect !== "bigquery");
    return { kind: "quoted", text: upTo(end), quote, prefix, hasEscapes };
  }
  if (lexing.hasBrackets && source[at] === "[")
    return { kind: "quoted", text: upTo(endOfQuoted(source, at + 1, "]", false, true)), quote: "[" };
  if (dialect === "postgres" && (found = matchAt(DOLLAR_TAG, source, at))) {
    const [quote] = found;
    return { kind: "dollar", text: upTo(endOfQuoted(source, at + quote.length, quote, false, false)), quote };
  }
  if ((found = matchAt(word, source, at))) return { kind: "word", text: found[0] };
  return { kind: "sign", text: source.charAt(at) };
}

/** Joined, the tokens are the source again. One that is never closed runs to the end. */
export function sqlTokens(source: string, lexing: SqlLexing): SqlToken[] {
  const tokens: SqlToken[] = [];
  let previous: SqlToken | undefined;
  for (let at = 0; at < source.length;) {
    const token = readToken(source, at, lexing, previous);
    tokens.push(token);
    at += token.text.length;
    if (token.kind !== "space" && token.kind !== "comment") previous = token;
  }
  return tokens;
}
