// Opens the store that holds a part. It runs no code of users', so it does not ask a secrets backend.
import pg from "pg";
import { connectionOptions } from "../../../db/client/connection-options.ts";
import type { LogPart } from "../../../db/client/read-log.ts";
import {
  type ConnectionFields,
  connectionUri,
  readConnection,
} from "../../../db/client/secrets/connection-formats.ts";
import { Keyring } from "../../../db/client/secrets/keyring.ts";
import { openConnection, type StoredConnection } from "../../../db/client/secrets/stored.ts";
import type { Connection } from "../../sdk/secrets.ts";
import { fromEnvironment } from "../../secrets/environment.ts";
import { bucketStore } from "./bucket.ts";
import { elasticsearchStore } from "./elasticsearch.ts";
import type { LogStore } from "./store.ts";

export interface ArchiveOptions {
  url: string;
  homeFolder: string;
  secretsEnvironment?: NodeJS.ProcessEnv;
}

type Open = (connection: Connection, signal?: AbortSignal) => LogStore | Promise<LogStore>;

const KINDS: Record<string, { usualConnId: string; open: Open }> = {
  s3: {
    usualConnId: "aws_default",
    open: async (connection, signal) =>
      bucketStore((await import("../../operators/aws/s3-hook.ts")).s3Hook({ connection, signal })),
  },
  gs: {
    usualConnId: "google_cloud_default",
    open: async (connection, signal) =>
      bucketStore((await import("../../operators/gcp/gcs-hook.ts")).gcsHook({ connection, signal })),
  },
  elasticsearch: { usualConnId: "elasticsearch_default", open: elasticsearchStore },
};

export function kindOf(url: string): (typeof KINDS)[string] {
  const kind = KINDS[url.slice(0, url.indexOf(":"))];
  if (kind) return kind;
  throw new Error(`This version of Millrace knows no archive like ${url}.`);
}

async function findFields(connId: string, options: ArchiveOptions): Promise<ConnectionFields> {
  const set = fromEnvironment(options.secretsEnvironment ?? process.env, "CONN", connId);
  if (set) return readConnection(set.text);
  const client = new pg.Client(connectionOptions(options.url, "log archive")).on("error", () => undefined);
  try {
    await client.connect();
    const statement = "select millrace_engine.stored_connection($1) as stored";
    const { stored } =
      (await client.query<{ stored: StoredConnection | null }>(statement, [connId])).rows[0] ?? {};
    if (stored) return openConnection(new Keyring(options.homeFolder), stored);
    throw new Error(`The connection "${connId}" is not defined in the database or the environment.`);
  } catch (cause) {
    if (!(cause instanceof pg.DatabaseError && cause.code === "42501")) throw cause;
    const advice = `Set MILLRACE_CONN_${connId.toUpperCase()}, or use the console.`;
    throw new Error(`Only the database's owner can read the connection "${connId}". ${advice}`, { cause });
  } finally {
    await client.end();
  }
}

async function openStore(
  { url, connId }: LogPart,
  options: ArchiveOptions,
  signal?: AbortSignal,
): Promise<LogStore> {
  const fields = await findFields(connId, options);
  const extra = JSON.parse(fields.extra ?? "{}") as Connection["extra"];
  return kindOf(url).open(
    { ...fields, connId, connType: fields.conn_type, extra, uri: connectionUri(fields) },
    signal,
  );
}

/** Opens each store once. */
export function archiveStores(
  options: ArchiveOptions,
  signal?: AbortSignal,
): (part: LogPart) => Promise<LogStore> {
  const stores = new Map<string, Promise<LogStore>>();
  return (part) => {
    const key = `${kindOf(part.url).usualConnId} ${part.connId}`;
    const store = stores.get(key) ?? openStore(part, options, signal);
    stores.set(key, store);
    return store;
  };
}
