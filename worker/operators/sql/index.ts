// "millrace/sql". See docs/integrations/sql.md.
export { sqlCheck, sqlColumnCheck, sqlTableCheck, sqlThresholdCheck, sqlValueCheck } from "./checks.ts";
export type {
  SqlColumnCheckOptions,
  SqlTableCheckOptions,
  SqlThresholdCheckOptions,
  SqlValueCheckOptions,
} from "./checks.ts";
export type { Bounds } from "./compare.ts";
export { sqlHook, type SqlAccess, type SqlHook, type SqlQueries } from "./hook.ts";
export type { SqlQuery } from "./options.ts";
export { branchSql, sqlExecuteQuery, sqlSensor } from "./run.ts";
export type { BranchSqlOptions, SqlExecuteQueryOptions, SqlSensorOptions } from "./run.ts";
export type { SqlParameters } from "./statements.ts";
export { genericTransfer, type GenericTransferOptions } from "./transfer.ts";
