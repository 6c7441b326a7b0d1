import { type SqlDialect, type SqlLexing, type SqlToken, sqlTokens } from "../../sql-tokens.ts";
import { HOLE, type Piece, skeletonOf } from "../fragment.ts";
import { LIST_ADVICE, writeBare } from "./bare.ts";
import { dollarQuoted, fill, refuse, requirePlain, writeQuoted } from "./literals.ts";
import { type Place, placesOf } from "./places.ts";

/** Every way in which a server may be set to read the text. The first is its default. */
const LEXINGS: Record<SqlDialect, [SqlLexing, ...SqlLexing[]]> = {
  postgres: [
    { dialect: "postgres", backslashIn: "" },
    { dialect: "postgres", backslashIn: "'" },
  ],
  mysql: [`'"`, "'", ""].flatMap((backslashIn) =>
    [false, true].flatMap((skipsVersionedCode) =>
      [false, true].map((hasBrackets) => ({
        dialect: "mysql",
        backslashIn,
        skipsVersionedCode,
        hasBrackets,
      })),
    ),
  ) as [SqlLexing],
  bigquery: [{ dialect: "bigquery", backslashIn: "'\"`" }],
};

function countHoles(text: string): number {
  return text.includes(HOLE) ? text.split(HOLE).length - 1 : 0;
}

/** For each value, the token that it stands in. */
function surroundingsOf(tokens: SqlToken[]): string[] {
  let at = 0;
  return tokens.flatMap(({ kind, text, hasEscapes }) => {
    at += text.length;
    const isEscaped = hasEscapes === true && /(?<!\\)(\\\\)*\\\0/.test(text);
    return Array<string>(countHoles(text)).fill(`${kind} ${text.length} ${at} ${isEscaped}`);
  });
}

function checkEveryReading(skeleton: string, values: Piece[], dialect: SqlDialect): void {
  const lexings = /\\|\/\*M?!|\[/.test(skeleton) ? LEXINGS[dialect] : [];
  const [usual, ...others] = lexings.map((lexing) => surroundingsOf(sqlTokens(skeleton, lexing)));
  requirePlain(
    values.filter((_, index) => others.some((other) => other[index] !== usual?.[index])),
    "where the server's settings decide whether it is inside a string",
    "Write '' for a quote, not \\', keep backslashes and /*! away from the value",
  );
}

function writeDollar({ text, quote = "" }: SqlToken, values: Piece[], place: Place): string {
  if (!text.endsWith(quote)) refuse(values[0] as Piece, `the ${quote} before this value is never closed`);
  const body = text.slice(quote.length, -quote.length);
  const isSql = place.isBody && !place.isRun;
  return dollarQuoted(
    isSql ? write(body, values, "postgres") : fill(body, values, (value) => value.text),
    quote,
  );
}

/** PostgreSQL joins strings on neighbouring lines, and reads them all by the first one's prefix. */
function checkJoined(token: SqlToken, written: string, value: Piece, { after, next }: Place): string {
  const gainedPrefix = written.startsWith("E'") && !token.text.startsWith("E'");
  if (gainedPrefix && (after[1].endsWith("'") || next.startsWith("'")))
    refuse(
      value,
      "a value with a backslash can't be in a string that goes on in another. Join the two with ||",
    );
  return written;
}

function write(skeleton: string, allValues: Piece[], dialect: SqlDialect): string {
  checkEveryReading(skeleton, allValues, dialect);
  const tokens = sqlTokens(skeleton, LEXINGS[dialect][0]);
  const places = placesOf(tokens);
  let taken = 0;

  function writeToken(token: SqlToken, index: number): string {
    const values = allValues.slice(taken, (taken += countHoles(token.text)));
    const [first] = values;
    if (!first) return token.text;
    const place = places.get(token);
    if (!place)
      return fill(token.text, values, ({ text }) => text.replace(/^\+|[^\p{L}\p{N}_@+=:,.-]/gu, " ") || " ");
    if (place.isRun)
      requirePlain(
        values,
        "in text that is run as code",
        "Pass it with USING, or as an argument of the function",
      );
    const left = tokens[index - 1]?.text.at(-1) ?? "";
    const right = tokens[index + 1]?.text.charAt(0) ?? "";
    if (token.kind === "word")
      return checkJoined(
        token,
        writeBare(token.text, values, { ...place, dialect, left, right }),
        first,
        place,
      );
    if (token.kind === "dollar") return writeDollar(token, values, place);
    if (right === token.quote?.charAt(0)) refuse(first, "two strings touch here. Put a space between them");
    if (place.after.join("") === "in(" && /^[^'" ]*('\s*,\s*'[^'" ]*)+$/.test(first.text))
      refuse(first, `this would be one text with quotes and commas in it. ${LIST_ADVICE}`);
    const written = checkJoined(token, writeQuoted(token, values, dialect), first, place);
    const hasNewStart = written.charAt(0) !== token.text.charAt(0);
    return hasNewStart && tokens[index - 1]?.kind === "word" ? ` ${written}` : written;
  }
  return tokens.map(writeToken).join("");
}

/** Writes SQL in which each value is exactly its text, or refuses. */
export function writeSql(pieces: Piece[], dialect: SqlDialect): string {
  const unfit = pieces.find(({ text }) => text.includes(HOLE) || !text.isWellFormed());
  if (unfit)
    refuse(unfit, "SQL text can't hold a NUL character or half of a surrogate pair; encode the value");
  const values = pieces.filter(({ isCode }) => !isCode);
  return values.length === 0 ? skeletonOf(pieces) : write(skeletonOf(pieces), values, dialect);
}
