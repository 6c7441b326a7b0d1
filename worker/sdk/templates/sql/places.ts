// What the words around a token say about it: whether a name belongs there, or text that is later run.
import type { SqlToken } from "../../sql-tokens.ts";

export interface Place {
  /** The last two tokens that are neither space nor comment, in lower case. */
  after: [string, string];
  /** The token that follows, likewise. */
  next: string;
  wantsName: boolean;
  /** The text here is run as SQL, or is a program in another language. */
  isRun: boolean;
  /** The body of a function or a DO block. */
  isBody: boolean;
}

const BEFORE_NAMES = new Set(
  "from join into update table truncate exists view schema database index column".split(" "),
);
const FROM_TAKES_A_VALUE = new Set(["extract", "substring", "substr", "trim", "overlay"]);
const RUNS_ITS_ARGUMENT =
  /(^|\.)(dblink\w*|external_query|unload|query_to_xml\w*|crosstab\d?|ts_stat|ts_rewrite)$/;

function isCode({ kind }: SqlToken): boolean {
  return kind !== "space" && kind !== "comment";
}

function describeStatement(tokens: SqlToken[], places: Map<SqlToken, Place>): void {
  const words = tokens.map(({ text }) => text.toLowerCase());
  const definesCode = words[0] === "do" || words.includes("function") || words.includes("procedure");
  const language = words.includes("language") ? (words[words.indexOf("language") + 1] ?? "") : "sql";
  const calls: string[] = [];
  let isDynamic = false;

  for (const [index, token] of tokens.entries()) {
    const [word = "", last = "", earlier = ""] = [words[index], words[index - 1], words[index - 2]];
    if (word === "(") calls.push(last);
    if (word === ")") calls.pop();
    if (word === "execute" || (word === "from" && earlier === "prepare")) isDynamic = true;
    if (word === "using") isDynamic = false;
    const isValue = last === "from" && (earlier === "distinct" || FROM_TAKES_A_VALUE.has(calls.at(-1) ?? ""));
    const isBody =
      definesCode && (last === "as" || last === "do" || (words[0] === "do" && earlier === "language"));
    const isSqlBody = token.kind === "dollar" && /^'?(sql|plpgsql)'?$/.test(language);
    places.set(token, {
      after: [earlier, last],
      next: words[index + 1] ?? "",
      wantsName:
        (BEFORE_NAMES.has(last) && !isValue && !(words[0] === "copy" && last === "from")) ||
        (last === "by" && /^(order|group|partition)$/.test(earlier)),
      isRun:
        isDynamic ||
        (last === "program" && /^(to|from)$/.test(earlier)) ||
        (isBody && !isSqlBody) ||
        calls.some((name) => RUNS_ITS_ARGUMENT.test(name)),
      isBody,
    });
  }
}

/** Has every token but spaces, comments and semicolons. */
export function placesOf(tokens: SqlToken[]): Map<SqlToken, Place> {
  const places = new Map<SqlToken, Place>();
  let statement: SqlToken[] = [];
  for (const token of tokens.filter(isCode)) {
    if (token.text !== ";") statement.push(token);
    else {
      describeStatement(statement, places);
      statement = [];
    }
  }
  describeStatement(statement, places);
  return places;
}
