// Values that stand outside any quotes: on their own they are literals, and inside a word they are part of a name.
import type { SqlDialect } from "../../sql-tokens.ts";
import { HOLE, type Piece } from "../fragment.ts";
import { show } from "../python/printing.ts";
import type { Value } from "../python/values.ts";
import { fill, quotedName, refuse, stringLiteral } from "./literals.ts";
import type { Place } from "./places.ts";

const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[-+]\d+)?$/;
const NAME_PART = /^[\p{L}\p{N}_]*$/u;
const NAME = /^[\p{L}\p{N}_]+(\.[\p{L}\p{N}_]+)*$/u;
const NAME_WITH_PROJECT = /^\w+([-.]\w+)*$/;

export const LIST_ADVICE = "For several values, give the list itself, as in: id in ({{ params.ids }})";

export interface Surroundings extends Place {
  dialect: SqlDialect;
  /** The characters on either side. */
  left: string;
  right: string;
}

function scalar(value: Value | undefined, text: string, dialect: SqlDialect): string | undefined {
  if (value === null) return "NULL";
  if (typeof value === "boolean") return text;
  return typeof value === "object" && (Array.isArray(value) || value instanceof Map)
    ? undefined
    : stringLiteral(text, dialect);
}

function list(piece: Piece, items: Value[], { after, dialect }: Surroundings): string {
  const isInside = after.join("") === "in(" || after[1] === "[";
  if (!isInside && after[1] !== "in")
    refuse(piece, "a list can stand only after IN or inside [ ]. For its JSON, write '{{ ... | tojson }}'");
  if (items.length === 0 && after[1] !== "[")
    refuse(piece, "the list is empty, and SQL has no empty IN. Put the condition inside {% if %}");
  const literals = items.map((item) => {
    const text = show(item);
    if (text.includes(HOLE)) refuse(piece, "SQL text can't hold a NUL character");
    if (typeof item !== "string" && NUMBER.test(text)) return text;
    return scalar(item, text, dialect) ?? refuse(piece, "a list can't hold lists or dicts here");
  });
  return isInside ? literals.join(", ") : `(${literals.join(", ")})`;
}

/** Two minus signs would start a comment, `!=-` is one operator, and a cast binds tighter than a sign. */
function negative(text: string, { left, after, next }: Surroundings): string {
  const joinsLeft = /[^\s(,=[]/.test(left) || (left === "=" && after[0] === "!");
  return joinsLeft || next === ":" ? `(${text})` : text;
}

function literal(piece: Piece, around: Surroundings): string {
  const { text } = piece;
  // A filter such as `trim` may have changed the text since.
  const value = piece.value !== undefined && show(piece.value) === text ? piece.value : text;
  if (Array.isArray(value)) return list(piece, value, around);
  if (NUMBER.test(text)) return text.startsWith("-") ? negative(text, around) : text;
  if (around.after.join("") === "in(" && text.includes(","))
    refuse(
      piece,
      `this would be one text with commas in it. ${LIST_ADVICE}. For one value, put quotes around it`,
    );
  return scalar(value, text, around.dialect) ?? stringLiteral(text, around.dialect);
}

function partOfName(word: string, piece: Piece, { dialect, wantsName }: Surroundings): string {
  const { text } = piece;
  if (piece.isIdentifier) {
    if (word.split(".").some((part) => part.includes(HOLE) && part !== HOLE))
      refuse(piece, "| identifier quotes a whole name. Write {{ ('sales_' ~ value) | identifier }}");
    return quotedName(text, dialect);
  }
  const hasLetters = /[^\0\d.]/.test(word);
  const startsName = wantsName && word.startsWith(HOLE);
  const wholeName = dialect === "bigquery" ? NAME_WITH_PROJECT : NAME;
  if (hasLetters ? NAME_PART.test(text) : /^\d+$/.test(text)) return text;
  if (startsName && wholeName.test(text)) return text;
  return refuse(
    piece,
    "this value can't be part of a name as it is. Write {{ value | identifier }} for a name, " +
      "or put quotes around the whole word for text",
  );
}

export function writeBare(word: string, values: Piece[], around: Surroundings): string {
  const [first] = values as [Piece];
  // A letter before a quote, or a dollar sign, would change how what follows is read.
  const isAtQuote =
    (/['"`]/.test(around.left) && !word.startsWith(".")) ||
    (/['"`&$]/.test(around.right) && !word.endsWith("."));
  if (isAtQuote || /(^|\.|^\d[\w\0]*)\$/.test(word))
    refuse(
      first,
      "this value touches a quote, a & or a $. Put it inside the quotes, or a space between them",
    );
  if (word === HOLE && !first.isIdentifier && !around.wantsName) return literal(first, around);
  return fill(word, values, (piece) => partOfName(word, piece, around));
}
