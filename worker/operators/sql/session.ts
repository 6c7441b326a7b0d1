// One connection for as long as a piece of work takes. A task that is killed meanwhile has its statement cancelled.
import { type Connection, connectionError, context, type SqlDialect } from "../../index.ts";
import type { Cell, Column, Driver, Receiver } from "./drivers/driver.ts";
import { type SqlParameters, type Statement, statementsOf } from "./statements.ts";
import { sizeOf } from "./values.ts";

const LARGEST_RESULT = 16 * 2 ** 20;

const DIALECTS = new Map<string, SqlDialect>([
  ["postgres", "postgres"],
  ["redshift", "postgres"],
  ["mysql", "mysql"],
  ["mariadb", "mysql"],
]);

export function dialectOf({ connId, connType }: Connection): SqlDialect {
  const dialect = DIALECTS.get(connType);
  if (dialect) return dialect;
  throw new Error(
    `The connection "${connId}" has the type ${connType}, and SQL needs one of: ${[...DIALECTS.keys()].join(", ")}.`,
  );
}

export interface Result {
  /** Absent when the statement gives no rows, as an UPDATE. */
  columns?: Column[];
  rows: Cell[][];
  changed: number;
}

export class Session {
  readonly driver: Driver;
  readonly #connId: string;
  #isBusy = false;

  private constructor(connId: string, driver: Driver) {
    this.#connId = connId;
    this.driver = driver;
  }

  static async use<Value>(
    connection: Connection,
    work: (session: Session) => Promise<Value>,
  ): Promise<Value> {
    const open =
      dialectOf(connection) === "postgres"
        ? (await import("./drivers/postgres.ts")).openPostgres
        : (await import("./drivers/mysql.ts")).openMysql;
    const driver = await open(connection).catch((error: unknown) => {
      throw connectionError(connection.connId, "reach the database", error);
    });
    const session = new Session(connection.connId, driver);
    try {
      return await context().cancelOnKill(
        () => work(session),
        () => session.#cancel(),
      );
    } finally {
      await session.#cancel().catch(() => undefined);
      await driver.close();
    }
  }

  async #cancel(): Promise<void> {
    if (!this.#isBusy) return;
    this.#isBusy = false;
    await this.driver.cancel();
  }

  /** Names the connection in an error. */
  async attempt<Value>(action: string, work: (driver: Driver) => Promise<Value>): Promise<Value> {
    context().signal.throwIfAborted();
    // It stays set after an error, since a statement whose rows were refused is still running.
    this.#isBusy = true;
    const value = await work(this.driver).catch((error: unknown) => {
      throw connectionError(this.#connId, action, error);
    });
    this.#isBusy = false;
    return value;
  }

  statements(sql: string | readonly string[], parameters?: SqlParameters): Statement[] {
    return statementsOf(sql, parameters, this.driver.lexing);
  }

  execute(
    { text, values }: Omit<Statement, "verb">,
    receiver?: Receiver,
    action = "run the SQL",
  ): Promise<number> {
    return this.attempt(action, (driver) => driver.execute(text, values, receiver));
  }

  /** Keeps up to `mostRows` of the statement's last result. */
  async collect(statement: Omit<Statement, "verb">, mostRows: number, action?: string): Promise<Result> {
    const result: Result = { rows: [], changed: 0 };
    let size = 0;
    const receiver: Receiver = {
      onColumns: (columns) => void Object.assign(result, { columns, rows: [] }),
      onRow(row) {
        if (result.rows.length >= mostRows) return;
        result.rows.push(row);
        if ((size += sizeOf(row)) > LARGEST_RESULT)
          throw new Error(
            "its rows are over the limit of 16 MiB. Select fewer, or move them with genericTransfer.",
          );
      },
    };
    result.changed = await this.execute(statement, receiver, action);
    return result;
  }

  /** One result for each statement. Only the last keeps rows, unless `keepsAll`. */
  async run(statements: Statement[], mostRows: number, keepsAll = false): Promise<Result[]> {
    const results: Result[] = [];
    for (const [at, statement] of statements.entries()) {
      const isKept = keepsAll || at === statements.length - 1;
      const action = statements.length > 1 ? `run statement ${at + 1} of ${statements.length}` : undefined;
      results.push(await this.collect(statement, isKept ? mostRows : 0, action));
    }
    return results;
  }

  /** An error leaves the transaction open, and closing the connection rolls it back. */
  async transaction<Value>(work: () => Promise<Value>): Promise<Value> {
    await this.attempt("begin a transaction", (driver) => driver.begin());
    const value = await work();
    // After an error that the work caught, PostgreSQL would answer COMMIT with a quiet rollback.
    await this.execute({ text: "select 1; commit" }, undefined, "commit");
    return value;
  }
}
