import { once } from "node:events";
import { connect } from "node:net";
import pg from "pg";
import { type Connection, flagOf } from "../../../index.ts";
import { type Cell, type Column, type Driver, pacedRows, type Receiver } from "./driver.ts";
import { readTlsFiles, type TlsMode, tlsMode } from "./tls.ts";

const { builtins } = pg.types;
const CANCEL_REQUEST = 80877102;

const KINDS: Record<number, Column["kind"]> = {
  [builtins.BOOL]: "boolean",
  [builtins.BYTEA]: "binary",
  [builtins.INT2]: "integer",
  [builtins.INT4]: "integer",
  [builtins.INT8]: "integer",
  [builtins.FLOAT4]: "float",
  [builtins.FLOAT8]: "float",
  [builtins.NUMERIC]: "decimal",
  [builtins.JSON]: "json",
  [builtins.JSONB]: "json",
  [builtins.BIT]: "bits",
  [builtins.VARBIT]: "bits",
  [builtins.TIMESTAMPTZ]: "instant",
};

const SSL_MODES: Record<string, TlsMode> = {
  disable: "off",
  allow: "if-offered",
  prefer: "if-offered",
  require: "unverified",
  "verify-ca": "verify-ca",
  "verify-full": "verify-full",
};

const types = {
  getTypeParser: (oid: number): unknown =>
    KINDS[oid] === "binary" ? pg.types.getTypeParser(builtins.BYTEA) : (text: string) => text,
};

async function open({
  host: givenHost,
  port,
  login,
  password,
  schema,
  extra,
  connType,
}: Connection): Promise<pg.Client> {
  const text = (name: string): string | undefined =>
    typeof extra[name] === "string" ? extra[name] : undefined;
  if (flagOf(extra.iam)) throw new Error("IAM logins are not supported. Give it a password.");
  const host = givenHost ?? text("host") ?? "localhost";
  const files = await readTlsFiles({ ca: extra.sslrootcert, cert: extra.sslcert, key: extra.sslkey });
  const mode = tlsMode(host, files, ["sslmode", extra.sslmode], SSL_MODES);

  async function attempt(isEncrypted: boolean): Promise<pg.Client> {
    const client = new pg.Client({
      host,
      port: port ?? (connType === "redshift" ? 5439 : 5432),
      user: login ?? undefined,
      password: password ?? undefined,
      database: schema ?? text("dbname") ?? text("database"),
      options: text("options"),
      application_name: text("application_name") ?? "millrace task",
      connectionTimeoutMillis: Number(extra.connect_timeout ?? 30) * 1000,
      keepAlive: true,
      keepAliveInitialDelayMillis: Number(extra.keepalives_idle ?? 60) * 1000,
      types,
      ssl: isEncrypted && {
        ...files,
        host,
        rejectUnauthorized: mode.startsWith("verify"),
        ...(mode === "verify-ca" && { checkServerIdentity: () => undefined }),
      },
    });
    // The statement that is running gets the same error.
    client.on("error", () => undefined);
    await client.connect();
    return client;
  }

  try {
    return await attempt(mode !== "off");
  } catch (error) {
    if (!String(error).includes("does not support SSL")) throw error;
    if (mode === "if-offered") return attempt(false);
    throw new Error('the server has no TLS. To do without, put "sslmode": "disable" in the extra.', {
      cause: error,
    });
  }
}

function explain(error: Error): Error {
  if (!(error instanceof pg.DatabaseError)) return error;
  const parts = [`${error.message} (SQLSTATE ${error.code}).`, error.detail, error.hint];
  return new Error(parts.filter(Boolean).join(" "));
}

function execute(
  client: pg.Client,
  text: string,
  values?: unknown[],
  receiver: Receiver = {},
): Promise<number> {
  const query = new pg.Query({ text, values, rowMode: "array" } as pg.QueryArrayConfig);
  const { connection } = client;
  const rows = pacedRows(connection.stream, receiver);
  const describe = ({ fields }: { fields: pg.FieldDef[] }): void =>
    receiver.onColumns?.(fields.map(({ name, dataTypeID }) => ({ name, kind: KINDS[dataTypeID] ?? "text" })));
  connection.on("rowDescription", describe);
  query.on("row", (row) => rows.push(row as Cell[]));
  query.on("error", (error) => rows.fail(explain(error)));
  query.on("end", ({ command, rowCount }) => rows.end(command === "SELECT" ? 0 : (rowCount ?? 0)));
  client.query(query);
  return rows.done.finally(() => connection.off("rowDescription", describe));
}

/** The protocol's own request, which needs no login and passes through a pooler. */
async function cancel(client: pg.Client): Promise<void> {
  const { host, port, processID, secretKey } = client as pg.Client & { processID: number; secretKey: number };
  const socket = host.startsWith("/") ? connect(`${host}/.s.PGSQL.${port}`) : connect(port, host);
  const request = Buffer.alloc(16);
  [request.length, CANCEL_REQUEST, processID, secretKey].forEach((field, at) =>
    request.writeInt32BE(field, at * 4),
  );
  socket
    .setTimeout(5000, () => socket.destroy())
    .resume()
    .write(request);
  await once(socket, "close");
}

export async function openPostgres(connection: Connection): Promise<Driver> {
  const client = await open(connection);
  const run = (text: string, values?: unknown[]): Promise<number> => execute(client, text, values);
  const lexing = { dialect: "postgres" as const, backslashIn: "'" };
  client.on("notice", ({ severity, message }) => console.log(`${severity}: ${message}`));
  // Redshift and older servers lack these. The first makes the server notice a worker that died.
  await run("set client_connection_check_interval = 2000").catch(() => undefined);
  await execute(
    client,
    "set datestyle = iso; set extra_float_digits = 2; show standard_conforming_strings",
    undefined,
    {
      onRow: ([setting]) => void (lexing.backslashIn = setting === "on" ? "" : "'"),
    },
  ).catch(() => run("set datestyle = iso").catch(() => undefined));

  return {
    lexing,
    execute: (text, values, receiver) => execute(client, text, values, receiver),
    begin: () => run("begin"),
    prepareTransfer: () => run("set timezone = 'UTC'"),
    async insert(table, columns, rows) {
      let count = 0;
      const tuples = rows.map((row) => `(${row.map(() => `$${++count}`).join()})`);
      await run(
        `insert into ${table} (${columns.map(({ name }) => name).join()}) values ${tuples.join()}`,
        rows.flat(),
      );
    },
    requireTransactions: async () => undefined,
    cancel: () => cancel(client),
    close() {
      client.connection.stream.resume();
      return client.end();
    },
  };
}
