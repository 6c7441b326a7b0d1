import { EventEmitter } from "node:events";
import type pg from "pg";

type ConnectCallback = Parameters<pg.Pool["connect"]>[0];

/** The names under which graphile-worker prepares the statements that complete, fail or hand back a job. */
const ending = /^(complete|fail|return)_job/;

/** graphile-worker releases its listener twice if the connection breaks as it stops, and pg throws at the second. */
function withOneRelease(callback: ConnectCallback): ConnectCallback {
  return (error, client, release) => {
    if (!client) return callback(error, client, release);
    let isReleased = false;
    callback(error, client, (fault?: Error) => {
      if (!isReleased) release(fault);
      isReleased = true;
    });
  };
}

/**
 * Keeps a broken connection from ending the process, in the calls that graphile-worker doesn't await. The errors of
 * a job's ending go to `onError`. Its batching would catch them, but then never finishes shutting down.
 */
export function shieldJobPool(pool: pg.Pool, onError: () => void): void {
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
    connect: (callback?: ConnectCallback) =>
      callback
        ? connect(withOneRelease(callback))
        : connect().catch((error: unknown) =>
            Object.assign(new EventEmitter(), {
              query: (statement: pg.QueryConfig) => forgive(statement, error),
              release: () => undefined,
            }),
          ),
  });
}
