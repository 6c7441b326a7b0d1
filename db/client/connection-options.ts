// Apart from connect.ts, so that the CLI need not load Kysely.
import type pg from "pg";

export function connectionOptions(url: string, purpose: string): pg.ClientConfig {
  return {
    connectionString: url,
    application_name: `millrace ${purpose}`,
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  };
}
