import { airflowNames, type Names } from "./airflow/context.ts";
import { fromHost, fromHostFunction } from "./airflow/host-values.ts";
import { DATE_FILTERS } from "./airflow/macros.ts";
import { createLibrary } from "./builtins/filters.ts";
import { GLOBALS } from "./builtins/globals.ts";
import { renderBody } from "./evaluate/statements.ts";
import { type Piece, textOf } from "./fragment.ts";
import type { Method } from "./python/functions.ts";
import type { Value } from "./python/values.ts";
import type { TemplateScope, TemplateTarget } from "./scope.ts";
import { writeSql } from "./sql/write.ts";
import { parseTemplate } from "./syntax/statements.ts";
import { writeBash } from "./bash/write.ts";

export type { TemplateScope, TemplateTarget };

/** Each target joins the author's code and the values into the final text. */
const WRITERS: Record<TemplateTarget, (pieces: Piece[]) => string> = {
  text: textOf,
  bash: writeBash,
  postgres: (pieces) => writeSql(pieces, "postgres"),
  mysql: (pieces) => writeSql(pieces, "mysql"),
  bigquery: (pieces) => writeSql(pieces, "bigquery"),
};

/** Renders once: what a value contains is never read as a template. Rejects with a `TemplateError`. */
export async function renderTemplate(
  source: string,
  scope: TemplateScope,
  target: TemplateTarget | ((pieces: Piece[]) => string),
): Promise<string> {
  const body = parseTemplate(source);
  const names: Names = {
    ...mapValues(GLOBALS, (global) => () => global),
    ...mapValues(scope.macros, (macro) => () => fromHost(macro)),
    ...airflowNames(scope),
  };
  const ownFilters = mapValues(scope.filters, (filter): Method<Value> => {
    return (subject, args, keywords) => fromHostFunction(filter)([subject, ...args], keywords);
  });
  const library = createLibrary({ ...DATE_FILTERS, ...ownFilters });
  const output = await renderBody(body, {
    rendering: { names, library, steps: 0, depth: 0 },
    variables: new Map(),
  });
  return (typeof target === "function" ? target : WRITERS[target])(output.pieces);
}

/** Throws the syntax error that rendering would. */
export function checkTemplateSyntax(source: string): void {
  parseTemplate(source);
}

function mapValues<From, To>(record: Record<string, From>, convert: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, convert(value)]));
}
