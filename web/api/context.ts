import type { IncomingMessage, ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import type pg from "pg";
import type { Logger } from "pino";
import type { Gate } from "../../db/client/acting.ts";
import type { Db } from "../../db/client/connect.ts";
import type { ReadArchive } from "../../db/client/read-log.ts";
import type { Keyring } from "../../db/client/secrets/index.ts";
import type { Settings } from "../../db/client/settings.ts";
import type { WebSettings } from "../../db/client/web-settings.ts";

export interface WebOptions extends Pick<Settings, "homeFolder">, Partial<WebSettings> {
  url: string;
  log: Logger;
  host: string;
  port: number;
  /** Reads archived logs. It is handed in, since the stores' clients belong to the integrations. */
  readArchive?: ReadArchive;
  /** A build of the console other than the package's own. */
  consoleFolder?: string;
}

export interface WebContext extends WebOptions {
  /** The setting, or else the address that the server listens on. */
  baseUrl: string;
  /** Both connect as the owner. Whatever is done for a caller goes through the gate, or uses its settings. */
  pool: pg.Pool;
  db: Db;
  gate: Gate;
  keyring: Keyring;
}

/** What answers the requests under some paths. */
export interface Mount {
  handle(request: IncomingMessage, response: ServerResponse): unknown;
  upgrade?(request: IncomingMessage, socket: Duplex, head: Buffer): unknown;
  stop?(): Promise<void>;
}
