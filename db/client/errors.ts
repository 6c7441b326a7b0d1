import pg from "pg";

export const NOT_LOGGED_IN = "28000";
export const UNIQUE_VIOLATION = "23505";

export function hasSqlState(error: unknown, sqlState: string): boolean {
  return error instanceof pg.DatabaseError && error.code === sqlState;
}

/** SQLSTATE classes and codes for a lost connection, a lock, a shortage or a restart. */
const passingStates = /^(08|40|53|57|58|55P03|25006)/;

/** Whether the same call may well work in a moment. Anything that PostgreSQL didn't say itself is a broken connection. */
export function isTransient(error: unknown): boolean {
  return !(error instanceof pg.DatabaseError) || passingStates.test(error.code ?? "");
}

/** The driver has no class or code for a connection that ended or never came. */
export function isUnreachable(error: unknown): boolean {
  if (error instanceof pg.DatabaseError) return /^(08|53|57P)/.test(error.code ?? "");
  return (
    error instanceof AggregateError ||
    (error instanceof Error &&
      ("syscall" in error ||
        /^Connection terminated|connection error|trying to connect|^aborted$/.test(error.message)))
  );
}

/** The message, with PostgreSQL's hint. A refused connection has its reasons only in `errors`. */
export function describeError(error: unknown): string {
  if (error instanceof AggregateError && error.message === "") return describeError(error.errors[0]);
  if (error instanceof pg.DatabaseError && error.hint) return `${error.message}. ${error.hint}`;
  return error instanceof Error ? error.message : String(error);
}
