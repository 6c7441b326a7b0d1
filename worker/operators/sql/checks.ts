// Checks on data. One that fails names every fault, and is retried like any error.
import { type Code, defineOperator, type OptionSpec } from "../../index.ts";
import { type Bound, type Bounds, boundsFault, checkBounds } from "./compare.ts";
import type { Cell, Column } from "./drivers/driver.ts";
import { connectionFor, type SqlAccess } from "./hook.ts";
import { typedName } from "./names.ts";
import {
  ACCESS_OPTIONS,
  checkParameters,
  firstRow,
  QUERY_OPTIONS,
  sqlOption,
  type SqlQuery,
} from "./options.ts";
import { Session } from "./session.ts";
import { isTrue } from "./values.ts";

function report(faults: (string | undefined | false)[]): void {
  const found = faults.filter(Boolean);
  if (found.length > 0)
    throw new Error(`${found.length} of ${faults.length} checks failed: ${found.join("; ")}.`);
  console.log(`Checks passed: ${faults.length}`);
}

function textOf(cell: Cell | undefined, column: Column | undefined): string | null {
  if (cell == null) return null;
  return column?.kind === "boolean" ? (cell === "t" ? "1" : "0") : String(cell);
}

async function cellsOf(query: SqlQuery): Promise<{ cell: Cell; column: Column }[]> {
  const { columns, rows } = await firstRow(query);
  const [row] = rows;
  if (!row) throw new Error("The check failed: its query gave no rows.");
  return columns.map((column, at) => ({ column, cell: row[at] ?? null }));
}

async function checkCells(query: SqlQuery, bounds: Bounds, count = Infinity): Promise<void> {
  const faults = (await cellsOf(query)).slice(0, count).map(({ cell, column }) => {
    const fault = boundsFault(textOf(cell, column), bounds);
    return fault && `${column.name} ${fault}`;
  });
  report(faults);
}

/** Fails unless every cell of the first row is true. */
export const sqlCheck = defineOperator<SqlQuery>({
  name: "sqlCheck",
  options: QUERY_OPTIONS,
  validate: checkParameters,
  execute: async (query) =>
    report(
      (await cellsOf(query)).map(
        ({ cell, column }) => !isTrue(cell, column) && `${column.name} is ${textOf(cell, column) ?? "NULL"}`,
      ),
    ),
});

export interface SqlValueCheckOptions extends SqlQuery {
  passValue: Bound | boolean;
  /** A share of `passValue`: 0.1 is 10%. */
  tolerance?: number;
}

function valueBounds({ passValue, tolerance }: SqlValueCheckOptions): Bounds {
  return { equalTo: typeof passValue === "boolean" ? Number(passValue) : passValue, tolerance };
}

/** Fails unless every cell of the first row is `passValue`. */
export const sqlValueCheck = defineOperator<SqlValueCheckOptions>({
  name: "sqlValueCheck",
  options: { ...QUERY_OPTIONS, passValue: { kind: "any", required: true }, tolerance: { kind: "number" } },
  validate: (options) => (checkParameters(options), checkBounds("passValue", valueBounds(options))),
  execute: (options) => checkCells(options, valueBounds(options)),
});

export interface SqlThresholdCheckOptions extends SqlQuery {
  minThreshold: Bound;
  maxThreshold: Bound;
}

/** Fails unless the first cell lies between two bounds, or on one. */
export const sqlThresholdCheck = defineOperator<SqlThresholdCheckOptions>({
  name: "sqlThresholdCheck",
  options: {
    ...QUERY_OPTIONS,
    minThreshold: { kind: "any", required: true },
    maxThreshold: { kind: "any", required: true },
  },
  validate(options) {
    checkParameters(options);
    if (![options.minThreshold, options.maxThreshold].every((bound) => Number.isFinite(Number(bound))))
      throw new Error(
        "minThreshold and maxThreshold must be numbers. For a query's, pass another task's output.",
      );
  },
  execute: (options) => checkCells(options, { geqTo: options.minThreshold, leqTo: options.maxThreshold }, 1),
});

interface TableOptions extends SqlAccess {
  table: string;
  /** A condition that chooses the rows to check. */
  partitionClause?: Code;
}

const TABLE_OPTIONS = {
  ...ACCESS_OPTIONS,
  table: { kind: "text", required: true },
  partitionClause: { ...sqlOption(), kind: "text" },
} satisfies Record<keyof TableOptions, OptionSpec>;

/** Each piece ends its line, since it may end in a comment. */
function fromTable(session: Session, table: string, ...clauses: (string | undefined)[]): string {
  const conditions = clauses.filter((clause) => clause?.trim()).map((clause) => `(${clause}\n)`);
  const where = conditions.length > 0 ? ` where ${conditions.join(" and ")}` : "";
  return `from ${typedName(table, session.driver.lexing.dialect)}${where}`;
}

const MEASURES = {
  nullCheck: (column: string) => `count(*) - count(${column})`,
  distinctCheck: (column: string) => `count(distinct ${column})`,
  uniqueCheck: (column: string) => `count(${column}) - count(distinct ${column})`,
  min: (column: string) => `min(${column})`,
  max: (column: string) => `max(${column})`,
};

export interface SqlColumnCheckOptions extends TableOptions {
  columnMapping: Record<string, Partial<Record<keyof typeof MEASURES, Bounds>>>;
  /** Counts the NULL that `min` and `max` give for no rows as 0. Default: true. */
  acceptNone?: boolean;
}

function columnChecks({
  columnMapping,
}: SqlColumnCheckOptions): { column: string; measure: string; bounds: Bounds }[] {
  return Object.entries(columnMapping).flatMap(([column, measures]) =>
    Object.entries(measures).map(([measure, bounds]) => ({ column, measure, bounds })),
  );
}

/** Measures columns in one pass over a table. */
export const sqlColumnCheck = defineOperator<SqlColumnCheckOptions>({
  name: "sqlColumnCheck",
  options: {
    ...TABLE_OPTIONS,
    columnMapping: { kind: "object", required: true },
    acceptNone: { kind: "boolean" },
  },
  validate(options) {
    const checks = columnChecks(options);
    if (checks.length === 0) throw new Error("columnMapping holds no check.");
    for (const { column, measure, bounds } of checks) {
      if (!Object.hasOwn(MEASURES, measure))
        throw new Error(
          `"${measure}" is no check of a column. There are: ${Object.keys(MEASURES).join(", ")}.`,
        );
      checkBounds(`${column}.${measure}`, bounds);
    }
  },
  async execute(options) {
    const { table, partitionClause, acceptNone = true } = options;
    const checks = columnChecks(options);
    const { columns, rows } = await Session.use(await connectionFor(options), (session) => {
      const measures = checks.map(({ column, measure }) =>
        MEASURES[measure as keyof typeof MEASURES](typedName(column, session.driver.lexing.dialect)),
      );
      return session.collect(
        { text: `select ${measures.join(", ")} ${fromTable(session, table, partitionClause)}` },
        1,
      );
    });
    report(
      checks.map(({ column, measure, bounds }, at) => {
        const fault = boundsFault(textOf(rows[0]?.[at], columns?.[at]) ?? (acceptNone ? "0" : null), bounds);
        return fault && `${measure} of ${column} ${fault}`;
      }),
    );
  },
});

export interface SqlTableCheckOptions extends TableOptions {
  /** By name. A statement is a condition on each row, or on aggregates such as `count(*) > 0`. */
  checks: Record<string, { checkStatement: Code; partitionClause?: Code }>;
}

/** Fails unless each condition is true: for every row, or for the table. */
export const sqlTableCheck = defineOperator<SqlTableCheckOptions>({
  name: "sqlTableCheck",
  options: { ...TABLE_OPTIONS, checks: { ...sqlOption(), kind: "object", required: true } },
  validate({ checks }) {
    if (Object.keys(checks).length === 0) throw new Error("checks is empty.");
    for (const [name, check] of Object.entries(checks)) {
      const { checkStatement, partitionClause: _clause, ...others } = { ...check };
      if (typeof checkStatement !== "string" || Object.keys(others).length > 0)
        throw new Error(`checks.${name} must have a checkStatement, and at most a partitionClause besides.`);
    }
  },
  execute: async (options) =>
    Session.use(await connectionFor(options), async (session) => {
      const faults: (string | false)[] = [];
      for (const [name, { checkStatement, partitionClause }] of Object.entries(options.checks)) {
        const from = fromTable(session, options.table, options.partitionClause, partitionClause);
        const verdicts = `select case when ${checkStatement}\n then 0 else 1 end as failed ${from}`;
        const text = `select coalesce(sum(failed), 0), count(*) from (${verdicts}) verdicts`;
        const [failed, all] =
          (await session.collect({ text }, 1, `run the check ${name}`)).rows[0]?.map(Number) ?? [];
        faults.push(failed !== 0 && `${name} is not true${all === 1 ? "" : ` for ${failed} of ${all} rows`}`);
      }
      report(faults);
    }),
});
