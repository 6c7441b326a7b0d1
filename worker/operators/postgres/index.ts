// "millrace/postgres". See docs/integrations/sql.md.
import { type SqlAccess, sqlHook, type SqlHook } from "../sql/index.ts";

export * from "../sql/index.ts";

/** A hook that is sure to be on PostgreSQL. The connection is `postgres_default` unless one is named. */
export async function postgresHook({
  connId = "postgres_default",
  database,
}: Partial<SqlAccess> = {}): Promise<SqlHook> {
  const hook = await sqlHook({ connId, database });
  if (hook.dialect !== "postgres") throw new Error(`The connection "${connId}" is not of the type postgres.`);
  return hook;
}
