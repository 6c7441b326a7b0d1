import { EventEmitter } from "node:events";
import type pg from "pg";

/** The names under which graphile-worker prepares the statements that complete, fail or hand back a job. */
const ending = /^(complete|fail|return)_job/;

/**
 * graphile-worker doesn't await those statements, so a broken connection would end the process with an unhandled
 * rejection. Its batching catches the error, but then never finishes shutting down. So they go to `onError` instead.
 */
export function catchJobEndings(pool: pg.Pool, onError: () => void): void {
  const connect = pool.connect.bind(pool);

  async function forgive(statement: pg.QueryConfig, error: unknown): Promise<{ rows: [] }> {
    if (!ending.test(statement.name ?? "")) throw error;
    onError();
    return { rows: [] };
  }

  pool.on("connect", (client) => {
    const query = client.query.bind(client) as (...args: unknown[]) => Promise<unknown> | undefined;
    Object.assign(client, {
      query: (statement: pg.QueryConfig, ...rest: unknown[]) =>
        query(statement, ...rest)?.catch((error: unknown) => forgive(statement, error)),
    });
  });
  Object.assign(pool, {
    // Who wanted the connection shows only in its statement, so a failure to connect is kept until then.
    connect: (callback?: Parameters<typeof connect>[0]) =>
      callback
        ? connect(callback)
        : connect().catch((error: unknown) =>
            Object.assign(new EventEmitter(), {
              query: (statement: pg.QueryConfig) => forgive(statement, error),
              release: () => undefined,
            }),
          ),
  });
}
