import { defineOperator, defineSensor, fail } from "../../index.ts";
import { connectionFor, recordsOf } from "./hook.ts";
import { checkParameters, firstRow, QUERY_OPTIONS, type SqlQuery } from "./options.ts";
import { type Result, Session } from "./session.ts";
import { isTrue, storable, toObjects } from "./values.ts";

export interface SqlExecuteQueryOptions extends SqlQuery {
  /** Commits after each statement, as VACUUM needs. By default they are one transaction. */
  autocommit?: boolean;
  /** With false, the XCom is a list with each statement's rows. */
  returnLast?: boolean;
  /** Gives each row as an object by column name, and not as a list. */
  asObjects?: boolean;
}

function xcomOf(result: Result, asObjects = false): unknown[] | null {
  if (!result.columns) return null;
  const records = recordsOf(result).map((record) => record.map(storable));
  return asObjects
    ? toObjects(
        result.columns.map(({ name }) => name),
        records,
      )
    : records;
}

/** Runs statements in one transaction. The last one's rows are its XCom. */
export const sqlExecuteQuery = defineOperator<SqlExecuteQueryOptions, unknown[] | undefined>({
  name: "sqlExecuteQuery",
  options: {
    ...QUERY_OPTIONS,
    autocommit: { kind: "boolean" },
    returnLast: { kind: "boolean" },
    asObjects: { kind: "boolean", knownAs: ["handler"] },
  },
  validate: checkParameters,
  async execute({ sql, parameters, autocommit, returnLast = true, asObjects, ...access }) {
    return Session.use(await connectionFor(access), (session) => {
      async function run(): Promise<unknown[] | undefined> {
        const results = await session.run(session.statements(sql, parameters), Infinity, !returnLast);
        console.log(`Rows changed: ${results.reduce((sum, { changed }) => sum + changed, 0)}`);
        if (!returnLast) return results.map((result) => xcomOf(result, asObjects));
        return xcomOf(results.at(-1) as Result, asObjects) ?? undefined;
      }
      return autocommit ? run() : session.transaction(run);
    });
  },
});

export interface SqlSensorOptions extends SqlQuery {
  /** Gets the first cell. Default: it is not 0, NULL, false or empty. */
  success?: (cell: unknown) => unknown;
  /** Gets the first cell, and ends the wait as failed. */
  failure?: (cell: unknown) => unknown;
  failOnEmpty?: boolean;
}

/** Waits until the first cell of a query is true. */
export const sqlSensor = defineSensor<SqlSensorOptions>({
  name: "sqlSensor",
  options: {
    ...QUERY_OPTIONS,
    success: { kind: "function" },
    failure: { kind: "function" },
    failOnEmpty: { kind: "boolean" },
  },
  validate: checkParameters,
  async check(options) {
    const result = await firstRow(options);
    const [record] = recordsOf(result);
    if (!record) return options.failOnEmpty ? fail("The query gave no rows, and failOnEmpty is set.") : false;
    if (await options.failure?.(record[0]))
      fail(`The query gave ${JSON.stringify(record[0])}, which meets failure.`);
    return options.success
      ? Boolean(await options.success(record[0]))
      : isTrue(result.rows[0]?.[0], result.columns[0]);
  },
});

export interface BranchSqlOptions extends SqlQuery {
  followTaskIdsIfTrue: string | readonly string[];
  followTaskIdsIfFalse: string | readonly string[];
}

/** Branches on the first cell of a query. */
export const branchSql = defineOperator<BranchSqlOptions, string | readonly string[]>({
  name: "branchSql",
  flow: "branch",
  options: {
    ...QUERY_OPTIONS,
    followTaskIdsIfTrue: { kind: "texts", required: true },
    followTaskIdsIfFalse: { kind: "texts", required: true },
  },
  validate: checkParameters,
  async execute(options) {
    const [cell] = (await firstRow(options)).rows[0] ?? [];
    const text = String(cell ?? "").trim();
    if (/^(f|false|n|no|off|-?0+(\.0*)?)$/i.test(text)) return options.followTaskIdsIfFalse;
    if (/^(t|true|y|yes|on|-?\d+(\.\d*)?)$/i.test(text)) return options.followTaskIdsIfTrue;
    throw new Error(
      `The query gave ${cell === undefined ? "no rows" : JSON.stringify(cell)}, which is neither true nor false.`,
    );
  },
});
