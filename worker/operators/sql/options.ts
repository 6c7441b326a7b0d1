import { type Code, context, type OptionSpec } from "../../index.ts";
import { connectionFor, type SqlAccess } from "./hook.ts";
import { dialectOf, type Result, Session } from "./session.ts";
import type { SqlParameters } from "./statements.ts";

export interface SqlQuery extends SqlAccess {
  /** A template, the path of a `.sql` file that holds one, or a list of either. */
  sql: Code | readonly Code[];
  parameters?: SqlParameters;
}

/** SQL in the dialect of the connection that another option names. */
export function sqlOption(connIdOption = "connId"): OptionSpec {
  return {
    kind: "texts",
    scriptExtensions: [".sql"],
    language: async (option) => dialectOf(await context().connection((await option(connIdOption)) as string)),
  };
}

export const ACCESS_OPTIONS = {
  connId: { kind: "text", required: true, knownAs: ["postgresConnId", "mysqlConnId", "redshiftConnId"] },
  database: { kind: "text" },
} satisfies Record<keyof SqlAccess, OptionSpec>;

export const QUERY_OPTIONS = {
  ...ACCESS_OPTIONS,
  sql: { ...sqlOption(), required: true },
  parameters: { kind: "any" },
} satisfies Record<keyof SqlQuery, OptionSpec>;

export function checkParameters({ parameters }: Pick<SqlQuery, "parameters">): void {
  if (parameters != null && typeof parameters !== "object")
    throw new Error("parameters must be a list or an object.");
}

/** The last statement's result, with no more than its first row. */
export async function firstRow({ sql, parameters, ...access }: SqlQuery): Promise<Required<Result>> {
  const results = await Session.use(await connectionFor(access), (session) =>
    session.run(session.statements(sql, parameters), 1),
  );
  return { columns: [], ...(results.at(-1) as Result) };
}
