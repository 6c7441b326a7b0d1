// What the generic operators need from one kind of database.
import type { SqlLexing } from "../../../index.ts";

/** A value as the database wrote it, so that nothing is rounded on the way. Booleans are "t" and "f", bits "0101". */
export type Cell = string | Buffer | null;

export interface Column {
  name: string;
  kind: "text" | "integer" | "float" | "decimal" | "boolean" | "bits" | "binary" | "json" | "instant";
}

export interface Receiver {
  /** At the start of each result that has rows, or could have. */
  onColumns?(columns: Column[]): void;
  /** Reading pauses until a promise that this returns has settled. */
  onRow?(row: Cell[]): void | Promise<void>;
}

/** One open connection. */
export interface Driver {
  lexing: SqlLexing;
  /** Gives the number of rows that were changed. */
  execute(text: string, values: unknown[] | undefined, receiver?: Receiver): Promise<number>;
  begin(): Promise<unknown>;
  /** Makes times and long pauses safe for a transfer. */
  prepareTransfer(): Promise<unknown>;
  /** Inserts all the rows as they are, or rejects. The names are quoted. */
  insert(table: string, columns: Column[], rows: Cell[][]): Promise<void>;
  /** Rejects if what is written to the table couldn't be rolled back. */
  requireTransactions(table: string): Promise<void>;
  /** Has the server stop the statement that is running. */
  cancel(): Promise<void>;
  /** Rolls back what is not committed. */
  close(): Promise<void>;
}

export interface Flow {
  pause(): unknown;
  resume(): unknown;
}

/** Hands rows on with backpressure. `done` settles when the statement has ended and every row is dealt with. */
export function pacedRows(
  flow: Flow,
  receiver: Receiver,
): {
  push: (row: Cell[]) => void;
  end: (changed: number) => void;
  fail: (error: unknown) => void;
  done: Promise<number>;
} {
  const { promise: done, resolve, reject } = Promise.withResolvers<number>();
  const pending = new Set<Promise<void>>();
  let hasFailed = false;
  function fail(error: unknown): void {
    hasFailed = true;
    reject(error);
  }

  function push(row: Cell[]): void {
    if (hasFailed) return;
    try {
      const wait = receiver.onRow?.(row);
      if (!wait) return;
      pending.add(wait);
      flow.pause();
      wait.then(() => pending.delete(wait) && pending.size === 0 && flow.resume(), fail);
    } catch (error) {
      fail(error);
    }
  }
  return { push, fail, done, end: (changed) => void Promise.all(pending).then(() => resolve(changed), fail) };
}
