// The CLI's way to the key, and to what it has encrypted.
import { closeSync, fchmodSync, fstatSync, openSync, writeFileSync } from "node:fs";
import { NoKeyError } from "../../../db/client/secrets/error.ts";
import { type CallFunction, Keyring } from "../../../db/client/secrets/index.ts";
import {
  openConnection,
  openVariable,
  type StoredConnection,
  type StoredVariable,
} from "../../../db/client/secrets/stored.ts";
import type { ConnectionFields } from "../../../db/client/secrets/connection-formats.ts";
import { loadSettings } from "../../../db/client/settings.ts";
import type { Session } from "../database/session.ts";
import { printText, say } from "../terminal/streams.ts";

const INSUFFICIENT_PRIVILEGE = "42501";

export interface Variable {
  key: string;
  value: string;
  description: string | null;
  is_secret: boolean;
}

export type NamedConnection = { conn_id: string } & ConnectionFields;

let keyring: Keyring | undefined;

export function projectKeyring(): Keyring {
  return (keyring ??= new Keyring(loadSettings().homeFolder));
}

function unlessOwner(message: string): (cause: unknown) => never {
  return (cause) => {
    throw (cause as { code?: string }).code === INSUFFICIENT_PRIVILEGE
      ? new Error(message, { cause })
      : cause;
  };
}

/** A database gets its key only once there is a secret to store, since this may not be the machine that should make it. */
export async function save<Change>(
  session: Session,
  saver: (call: CallFunction, keyring: Keyring, change: Change) => Promise<void>,
  change: Change,
): Promise<void> {
  const attempt = (): Promise<void> =>
    saver((name, args) => session.call(name, args), projectKeyring(), change);
  await attempt().catch(async (error: unknown) => {
    if (!(error instanceof NoKeyError)) throw error;
    await projectKeyring()
      .agree(
        async (proposed) =>
          (await session.column("select millrace_engine.secret_key_id($1)", proposed))[0] ?? null,
      )
      .catch(unlessOwner(error.message));
    await attempt();
  });
}

function reveal<Row>(session: Session, kind: string, name: string | undefined): Promise<Row[]> {
  return session
    .column<Row>("select millrace_engine.reveal($1, $2)", kind, name)
    .catch(unlessOwner("Only the login that owns the database can read secrets, and it needs the key too."));
}

/** All variables, or one, in clear. Only secrets take the key and the owner's login. */
export async function readVariables(session: Session, key?: string): Promise<Variable[]> {
  const shown = await session.rows<Variable>(
    `select key, value, description, is_secret from millrace.variables where $1::text is null or key = $1 order by key collate "C"`,
    key,
  );
  if (!shown.some((variable) => variable.is_secret)) return shown;
  return (await reveal<StoredVariable>(session, "variable", key)).map((stored) => ({
    key: stored.key,
    value: openVariable(projectKeyring(), stored),
    description: stored.description,
    is_secret: stored.sealed_value !== null,
  }));
}

export function maskedConnections(session: Session, connId?: string): Promise<NamedConnection[]> {
  return session.rows<NamedConnection>(
    `select conn_id, conn_type, description, login, case when has_password then '***' end as password, host, port, schema, extra
     from millrace.connections where $1::text is null or conn_id = $1 order by conn_id collate "C"`,
    connId,
  );
}

/** All connections, or one, in clear. Only secrets take the key and the owner's login. */
export async function readConnections(session: Session, connId?: string): Promise<NamedConnection[]> {
  const shown = await maskedConnections(session, connId);
  if (!shown.some(({ password, extra }) => password !== null || extra?.includes('"***"'))) return shown;
  return (await reveal<StoredConnection>(session, "connection", connId)).map((stored) => ({
    conn_id: stored.conn_id,
    ...openConnection(projectKeyring(), stored),
  }));
}

/** To a file that only its owner can read, also one that was there before, or with - to stdout. */
export async function writeExport(file: string, text: string, summary: string): Promise<void> {
  if (file === "-") return printText(text);
  const descriptor = openSync(file, "w", 0o600);
  try {
    const isFile = fstatSync(descriptor).isFile();
    if (isFile) fchmodSync(descriptor, 0o600);
    writeFileSync(descriptor, `${text}\n`);
    if (isFile) say(`Exported ${summary} to ${file}`);
  } finally {
    closeSync(descriptor);
  }
}
