import { failSyntax } from "../errors.ts";
import { MAX_SIZE } from "../limits.ts";

export interface Token {
  type: "text" | "name" | "string" | "integer" | "float" | "symbol" | "end";
  text: string;
  line: number;
}

const OPENER = /\{([{%#])([-+]?)/g;
const RAW_START = /\s*raw\s*(?:-%\}\s*|%\})/y;
const RAW_END = /\{%([-+]?)\s*endraw\s*(?:-%\}\s*|\+?%\})/g;
const COMMENT_END = /-#\}\s*|#\}/g;
const CLOSERS = { "}}": /-\}\}\s*|\}\}/y, "%}": /-%\}\s*|\+?%\}/y };
const SPACE = /\s*/y;
const WORDS: [Token["type"], RegExp][] = [
  ["float", /(?<!\.)\d+(?:_\d+)*(?:(?:\.\d+(?:_\d+)*)?e[-+]?\d+|\.\d+(?:_\d+)*)/iy],
  ["integer", /0b(?:_?[01])+|0o(?:_?[0-7])+|0x(?:_?[\da-f])+|[1-9](?:_?\d)*|0(?:_?0)*/iy],
  ["name", /[\p{ID_Start}_]\p{ID_Continue}*/uy],
  ["string", /'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"/sy],
  ["symbol", /\*\*|\/\/|[=!<>]=|[-+*/%~[\](){}<>=.:|,]/y],
];
const LITERAL_HINT = "to keep such text as it is, put it between {% raw %} and {% endraw %}";

/** Splits a template into tokens. As in Jinja2, line ends become \n and one at the very end is dropped. */
export function tokenize(template: string): Token[] {
  if (template.length > MAX_SIZE)
    failSyntax(
      `the template is past the limit of ${MAX_SIZE} characters; split it, or keep its data in a file`,
      1,
    );
  const source = template
    .replace(/^\uFEFF/, "")
    .replace(/\r\n?/g, "\n")
    .replace(/\n$/, "");
  const tokens: Token[] = [];
  let position = 0;
  let line = 1;

  function take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = position;
    const match = pattern.exec(source);
    if (!match) return null;
    for (; position < pattern.lastIndex; position++) if (source[position] === "\n") line++;
    return match;
  }

  function takeTextUntil(pattern: RegExp): RegExpExecArray | null {
    const [start, startLine] = [position, line];
    const match = take(pattern);
    const text = source.slice(start, match?.index);
    tokens.push({ type: "text", text: match?.at(-1) === "-" ? text.trimEnd() : text, line: startLine });
    return match;
  }

  function takeWord(): Token {
    const startLine = line;
    for (const [type, pattern] of WORDS) {
      const match = take(pattern);
      if (match) return { type, text: match[0], line: startLine };
    }
    return failSyntax(`unexpected character ${source.charAt(position)}; ${LITERAL_HINT}`, line);
  }

  function takeTag(opener: string, closer: keyof typeof CLOSERS): void {
    const startLine = line;
    tokens.push({ type: "symbol", text: opener, line });
    let openBraces = 0;
    for (take(SPACE); openBraces > 0 || !take(CLOSERS[closer]); take(SPACE)) {
      if (position >= source.length) failSyntax(`${opener} is never closed; add ${closer}`, startLine);
      const token = takeWord();
      if (token.text === "{") openBraces++;
      if (token.text === "}") openBraces--;
      tokens.push(token);
    }
    tokens.push({ type: "symbol", text: closer, line: tokens.at(-1)?.line ?? line });
  }

  for (let opener = takeTextUntil(OPENER); opener; opener = takeTextUntil(OPENER)) {
    const startLine = line;
    if (opener[1] === "{") takeTag("{{", "}}");
    else if (opener[1] === "#") {
      if (!take(COMMENT_END)) failSyntax(`{# starts a comment that has no #}; ${LITERAL_HINT}`, startLine);
    } else if (!take(RAW_START)) takeTag("{%", "%}");
    else if (!takeTextUntil(RAW_END)) failSyntax("{% raw %} is never closed; add {% endraw %}", startLine);
  }
  return tokens;
}

const ESCAPES: Record<string, string> = Object.fromEntries([
  ...[..."abfnrtv"].map((letter, index) => [letter, "\x07\b\f\n\r\t\v".charAt(index)] as const),
  ...[..."\\'\""].map((character) => [character, character] as const),
  ["\n", ""],
]);

/** Reads a string literal as Python does, where an unknown escape keeps its backslash. */
export function decodeString(literal: string): string {
  return literal
    .slice(1, -1)
    .replace(
      /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[0-7]{1,3}|.)/gs,
      (whole, code: string) => {
        if (/^[0-7]/.test(code)) return String.fromCodePoint(parseInt(code, 8));
        return code.length > 1 ? String.fromCodePoint(parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? whole);
      },
    );
}
