import pg from "pg";
import { connectionOptions } from "./connection-options.ts";

/** Others' traffic can hand a client the same backend again by chance, but not this often. */
const rounds = 5;

async function backendOf(client: pg.Client): Promise<number | undefined> {
  return (await client.query<{ pid: number }>("select pg_backend_pid() as pid")).rows[0]?.pid;
}

/** With sessions of their own, two clients each keep one backend, and never the same. */
async function sharesBackends(first: pg.Client, second: pg.Client): Promise<boolean> {
  await first.connect();
  const own = await backendOf(first);
  // A pooler makes up the pid that it greets a client with.
  if (own === (first as { processID?: number }).processID) return false;
  await second.connect();
  for (let round = 0; round < rounds; round++)
    if ((await backendOf(first)) !== own || (await backendOf(second)) === own) return true;
  return false;
}

/** Refuses a pooler that lends a backend for one transaction at a time, as LISTEN would silently hear nothing. */
export async function assertOwnSessions(url: string): Promise<void> {
  const config = { ...connectionOptions(url, "start"), query_timeout: 10_000 };
  const clients = [new pg.Client(config), new pg.Client(config)] as const;
  for (const client of clients) client.on("error", () => undefined);
  const isShared = await sharesBackends(...clients).finally(() =>
    clients.forEach((client) => void client.end()),
  );
  if (!isShared) return;
  throw new Error(
    "MILLRACE_DATABASE_URL leads to a pooler in transaction mode, where LISTEN and prepared statements don't work. " +
      "Set pool_mode = session for this database in pgbouncer.ini, or point the URL at PostgreSQL itself.",
  );
}
