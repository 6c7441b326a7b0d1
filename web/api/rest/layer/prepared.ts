import { Kysely, PostgresDialect, type PostgresPool, type PostgresPoolClient } from "kysely";
import type pg from "pg";
import type { Db } from "../../../../db/client/connect.ts";

/** Filters combine without end, and each statement takes memory in PostgreSQL, so past this a connection is replaced. */
const statementsPerConnection = 100;

/**
 * The pool, with each connection keeping its queries prepared.
 * Under row security, planning a list takes several times as long as reading it.
 */
export function withPreparedStatements(pool: pg.Pool): Db {
  const clients = new WeakMap<pg.PoolClient, PostgresPoolClient>();

  function preparing(client: pg.PoolClient): PostgresPoolClient {
    const names = new Map<string, string>();
    async function query(text: string, values: unknown[]): Promise<pg.QueryResult> {
      if (!/^\s*select/.test(text)) return client.query(text, values);
      const name = names.get(text) ?? `rest_${names.size}`;
      names.set(text, name);
      return client.query({ name, text, values });
    }
    return {
      query,
      release: () => client.release(names.size > statementsPerConnection),
    } as unknown as PostgresPoolClient;
  }

  async function connect(): Promise<PostgresPoolClient> {
    const client = await pool.connect();
    const wrapped = clients.get(client) ?? preparing(client);
    clients.set(client, wrapped);
    return wrapped;
  }

  return new Kysely({
    dialect: new PostgresDialect({ pool: { connect, options: pool.options } as PostgresPool }),
  });
}
