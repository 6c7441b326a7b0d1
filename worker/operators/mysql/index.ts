// "millrace/mysql". See docs/integrations/sql.md.
import { type SqlAccess, sqlHook, type SqlHook } from "../sql/index.ts";

export * from "../sql/index.ts";

/** A hook that is sure to be on MySQL. The connection is `mysql_default` unless one is named. */
export async function mysqlHook({
  connId = "mysql_default",
  database,
}: Partial<SqlAccess> = {}): Promise<SqlHook> {
  const hook = await sqlHook({ connId, database });
  if (hook.dialect !== "mysql") throw new Error(`The connection "${connId}" is not of the type mysql.`);
  return hook;
}
