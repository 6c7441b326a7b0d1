import type pg from "pg";

export type Query = <Row = Record<string, unknown>>(text: string, values?: unknown[]) => Promise<Row[]>;

export function queryOn(client: pg.Pool | pg.PoolClient): Query {
  return async <Row>(text: string, values?: unknown[]) => (await client.query(text, values)).rows as Row[];
}

/** The engine's names are in scope. */
export async function inTransaction<Result>(
  pool: pg.Pool,
  work: (query: Query) => Promise<Result>,
): Promise<Result> {
  const client = await pool.connect();
  try {
    await client.query("begin; set local search_path = millrace_engine");
    const result = await work(queryOn(client));
    await client.query("commit");
    return result;
  } catch (error) {
    await client.query("rollback");
    throw error;
  } finally {
    client.release();
  }
}
