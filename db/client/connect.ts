import { Kysely, PostgresDialect } from "kysely";
import pg from "pg";
import { connectionOptions } from "./connection-options.ts";
import type { Database } from "./generated.ts";
import { cutWhenSilent } from "./silence.ts";

export type Db = Kysely<Database>;

export function createPool(url: string, purpose: string, options: pg.PoolConfig = {}): pg.Pool {
  const config = { ...connectionOptions(url, purpose), max: 4, ...options };
  const pool = new pg.Pool(config);
  cutWhenSilent(pool, config);
  // A broken connection is dropped from the pool, and a query that it carried rejects with the same error.
  const ignore = (): void => undefined;
  pool.on("error", ignore);
  pool.on("connect", (client) => client.on("error", ignore));
  return pool;
}

/** `purpose` shows in pg_stat_activity. End it with `destroy()`. */
export function connect(url: string, purpose: string, options?: pg.PoolConfig): Db {
  return new Kysely<Database>({ dialect: new PostgresDialect({ pool: createPool(url, purpose, options) }) });
}
