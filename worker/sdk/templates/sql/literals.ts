// Spells values so that the server reads the same text whatever its settings say about backslashes.
import type { SqlDialect, SqlToken } from "../../sql-tokens.ts";
import { TemplateError } from "../errors.ts";
import { HOLE, type Piece } from "../fragment.ts";

/** Words, numbers, dates and times: nothing in them can open or close anything. */
const PLAIN = /^(?!.*--)([\p{L}\p{N}_.:+-]*|[\d-]+ [\d:.+-]+)$/u;
const UNFINISHED_ESCAPE = /(?<!\\)(\\\\)*\\(x[\da-f]?|[0-7]{1,2}|u[\da-f]{0,3}|)$/i;
const UNFINISHED_LONG_ESCAPE = /\\U[\da-fA-F]{0,7}$/;

/** The message leaves the value out, since it may be a secret. */
export function refuse({ line }: Piece, reason: string): never {
  throw new TemplateError("UnsafeValueError", reason, line);
}

export function requirePlain(values: Piece[], place: string, advice: string): void {
  const unsafe = values.find(({ text }) => !PLAIN.test(text));
  if (!unsafe) return;
  refuse(
    unsafe,
    `this value can't be kept as text ${place}. Only plain values, such as words, numbers and dates, go in there. ` +
      `${advice}, or add | raw if it is meant to be code`,
  );
}

export function fill(skeleton: string, values: Piece[], spell: (value: Piece) => string): string {
  let index = 0;
  return skeleton.replaceAll(HOLE, () => spell(values[index++] as Piece));
}

function escaped(text: string, quote: string, dialect: SqlDialect): string {
  if (dialect !== "bigquery") return text.replaceAll(quote, quote + quote);
  return text
    .replace(new RegExp(`[\\\\${quote.charAt(0)}]`, "g"), "\\$&")
    .replaceAll("\n", "\\n")
    .replaceAll("\r", "\\r");
}

function hexString(text: string): string {
  return `_utf8mb4 X'${Buffer.from(text).toString("hex")}'`;
}

export function stringLiteral(text: string, dialect: SqlDialect): string {
  if (dialect === "bigquery" || !text.includes("\\")) return `'${escaped(text, "'", dialect)}'`;
  return dialect === "mysql" ? hexString(text) : `E'${text.replace(/['\\]/g, "$&$&")}'`;
}

export function quotedName(name: string, dialect: SqlDialect): string {
  const quote = dialect === "postgres" ? '"' : "`";
  return quote + escaped(name, quote, dialect) + quote;
}

/** No quoted spelling of a backslash holds both with and without NO_BACKSLASH_ESCAPES. */
function withoutQuotes(body: string, quote: string, values: Piece[]): string {
  if (!body.includes("\\"))
    return hexString(fill(body.replaceAll(quote + quote, quote), values, ({ text }) => text));
  const parts = body.split(HOLE).flatMap((code, index) => {
    const value = values[index];
    return [...(code ? [quote + code + quote] : []), ...(value ? [hexString(value.text)] : [])];
  });
  return `CONCAT(${parts.join(", ")})`;
}

function checkNeighbours(body: string, { quote = "", hasEscapes }: SqlToken, values: Piece[]): void {
  const code = body.split(HOLE);
  for (const [index, value] of values.entries()) {
    const before = code[index] ?? "";
    const end = before.slice(-64);
    if (hasEscapes && (UNFINISHED_ESCAPE.test(end) || UNFINISHED_LONG_ESCAPE.test(end)))
      refuse(value, "the backslash before this value would change it. Write \\\\ for a backslash");
    if (quote.length === 3 && value.text === "" && before.endsWith(quote.charAt(0)))
      refuse(
        value,
        "an empty value here could join two quotes. Put a backslash before the quote in front of it",
      );
  }
}

/** Puts values into a string or a quoted name that the author wrote. */
export function writeQuoted(token: SqlToken, values: Piece[], dialect: SqlDialect): string {
  const { text: skeleton, quote = "", prefix = "" } = token;
  const [first] = values as [Piece];
  if (!skeleton.endsWith(quote)) refuse(first, `the ${quote} before this value is never closed`);
  const body = skeleton.slice(skeleton.indexOf(quote) + quote.length, -quote.length);
  const spell = ({ text }: Piece): string => escaped(text, quote, dialect);
  const spellEscaping = (value: Piece): string => spell(value).replaceAll("\\", "\\\\");
  checkNeighbours(body, token, values);

  if (dialect === "bigquery") {
    const changed = prefix.includes("r") && values.find((value) => spell(value) !== value.text);
    if (changed)
      refuse(changed, "a raw string can't hold this value. Take away its r, or join two strings with ||");
    return fill(skeleton, values, spell);
  }
  if (prefix === "e") return fill(skeleton, values, spellEscaping);
  const isName = quote === (dialect === "postgres" ? '"' : "`");
  const hasBackslash = !isName && values.some(({ text }) => text.includes("\\"));
  if (prefix !== "" && (prefix !== "n" || hasBackslash))
    requirePlain(values, `in ${prefix.toUpperCase()}${quote}..${quote}`, "Use ordinary quotes");
  if (!hasBackslash) return fill(skeleton, values, spell);
  if (dialect === "mysql") return withoutQuotes(body, quote, values);
  return `E${fill(skeleton.replaceAll("\\", "\\\\"), values, spellEscaping)}`;
}

/** Changes the tag if the body holds it. */
export function dollarQuoted(body: string, wanted: string): string {
  let tag = wanted;
  for (let length = 1; (body + tag).indexOf(tag) < body.length; length *= 2) tag = `$${"q".repeat(length)}$`;
  return tag + body + tag;
}
