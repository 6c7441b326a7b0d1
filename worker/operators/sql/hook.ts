import { type Connection, context, type SqlDialect } from "../../index.ts";
import { typedName } from "./names.ts";
import { dialectOf, type Result, Session } from "./session.ts";
import { type SqlParameters, toParameter } from "./statements.ts";
import { toObjects, toValue } from "./values.ts";

export interface SqlAccess {
  connId: string;
  /** In place of the connection's own, which is its `schema`. */
  database?: string;
}

const PARAMETERS_AT_ONCE = 4000;

type Sql = string | readonly string[];

/** Each takes one statement or several, and gives the last one's rows. */
export interface SqlQueries {
  /** Gives the number of rows that were changed. */
  run(sql: Sql, parameters?: SqlParameters): Promise<number>;
  getRows<Row = Record<string, unknown>>(sql: Sql, parameters?: SqlParameters): Promise<Row[]>;
  getRecords<Row extends unknown[] = unknown[]>(sql: Sql, parameters?: SqlParameters): Promise<Row[]>;
  getFirst<Row extends unknown[] = unknown[]>(sql: Sql, parameters?: SqlParameters): Promise<Row | undefined>;
  /** Each row has a value for each of `targetFields`, or without them for each of the table's columns. */
  insertRows(
    table: string,
    rows: readonly (readonly unknown[])[],
    targetFields?: readonly string[],
  ): Promise<void>;
}

/** Each call has a connection and a transaction of its own, so there is nothing to close. */
export interface SqlHook extends SqlQueries {
  readonly dialect: SqlDialect;
  /** Commits when `work` resolves, and rolls back when it rejects. */
  transaction<Value>(work: (queries: SqlQueries) => Promise<Value>): Promise<Value>;
}

export async function connectionFor({ connId, database }: SqlAccess): Promise<Connection> {
  const connection = await context().connection(connId);
  return { ...connection, schema: database ?? connection.schema };
}

export function recordsOf({ columns = [], rows }: Result): unknown[][] {
  return rows.map((row) => row.map((cell, at) => toValue(cell, columns[at])));
}

async function insertRows(
  session: Session,
  ...[table, rows, fields]: Parameters<SqlQueries["insertRows"]>
): Promise<void> {
  const { lexing } = session.driver;
  const names = fields ? `(${fields.map((field) => typedName(field, lexing.dialect)).join()})` : "";
  const step = Math.ceil(PARAMETERS_AT_ONCE / (rows[0]?.length || 1));
  for (let first = 0; first < rows.length; first += step) {
    const values: unknown[] = [];
    const placeholder = (value: unknown): string => {
      values.push(toParameter(value, lexing));
      return lexing.dialect === "postgres" ? `$${values.length}` : "?";
    };
    const tuples = rows.slice(first, first + step).map((row) => `(${row.map(placeholder).join()})`);
    const text = `insert into ${typedName(table, lexing.dialect)} ${names} values ${tuples.join()}`;
    await session.execute({ text, values }, undefined, `write to ${table}`);
  }
}

function queriesOf(use: <Value>(work: (session: Session) => Promise<Value>) => Promise<Value>): SqlQueries {
  const all = (sql: Sql, parameters: SqlParameters | undefined, mostRows: number): Promise<Result[]> =>
    use((session) => session.run(session.statements(sql, parameters), mostRows));
  const last = async (...args: Parameters<typeof all>): Promise<Result> =>
    (await all(...args)).at(-1) as Result;

  return {
    run: async (sql, parameters) =>
      (await all(sql, parameters, 0)).reduce((sum, { changed }) => sum + changed, 0),
    insertRows: (...args) => use((session) => insertRows(session, ...args)),
    async getRows(sql, parameters) {
      const result = await last(sql, parameters, Infinity);
      return toObjects(result.columns?.map(({ name }) => name) ?? [], recordsOf(result)) as never;
    },
    getRecords: async (sql, parameters) => recordsOf(await last(sql, parameters, Infinity)) as never,
    getFirst: async (sql, parameters) => recordsOf(await last(sql, parameters, 1))[0] as never,
  };
}

/** For use inside a task. The connection's type says which database it is. */
export async function sqlHook(access: SqlAccess): Promise<SqlHook> {
  const connection = await connectionFor(access);
  const inTransaction = <Value>(work: (session: Session) => Promise<Value>): Promise<Value> =>
    Session.use(connection, (session) => session.transaction(() => work(session)));

  return {
    ...queriesOf(inTransaction),
    dialect: dialectOf(connection),
    transaction: (work) =>
      inTransaction((session) => {
        // One connection runs one statement at a time.
        let turn: Promise<unknown> = Promise.resolve();
        const queries = queriesOf((query) => {
          const result = turn.then(() => query(session));
          turn = result.catch(() => undefined);
          return result;
        });
        return work(queries).finally(() => turn);
      }),
  };
}
