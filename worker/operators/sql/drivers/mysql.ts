import { connect } from "node:net";
import type * as mysql from "mysql2";
import { type Connection, flagOf, importPeer } from "../../../index.ts";
import { type Cell, type Column, type Driver, pacedRows, type Receiver } from "./driver.ts";
import { readTlsFiles, type TlsMode, tlsMode } from "./tls.ts";

type Library = Pick<typeof mysql, "createConnection" | "Types" | "TypedParameter">;

const BINARY_CHARSET = 63;
const UNSAFE_FOR_BINLOG = "1592";

const SSL_MODES: Record<string, TlsMode> = {
  DISABLED: "off",
  PREFERRED: "if-offered",
  REQUIRED: "unverified",
  VERIFY_CA: "verify-ca",
  VERIFY_IDENTITY: "verify-full",
};

async function open(library: Library, connection: Connection): Promise<mysql.Connection> {
  const { port, login, password, schema, extra } = connection;
  if (flagOf(extra.iam)) throw new Error("IAM logins are not supported. Give it a password.");
  const socketPath = typeof extra.unix_socket === "string" ? extra.unix_socket : undefined;
  const host = connection.host ?? "localhost";
  const ssl = ((typeof extra.ssl === "string" ? JSON.parse(extra.ssl) : extra.ssl) ?? {}) as Record<
    string,
    unknown
  >;
  const files = await readTlsFiles({
    ca: ssl.ca ?? extra.ssl_ca,
    cert: ssl.cert ?? extra.ssl_cert,
    key: ssl.key ?? extra.ssl_key,
  });
  const mode = tlsMode(socketPath ?? host, files, ["ssl_mode", extra.ssl_mode], SSL_MODES);

  async function attempt(isEncrypted: boolean): Promise<mysql.Connection> {
    const socket = socketPath ? connect(socketPath) : connect(port ?? 3306, host);
    const client = library.createConnection({
      host,
      // mysql2 doesn't tell Node an IP address, and Node would then check the certificate against "localhost".
      stream: Object.assign(socket.setNoDelay().setKeepAlive(true, 60_000), { _host: host }),
      user: login ?? undefined,
      password: password ?? undefined,
      database: schema ?? undefined,
      connectTimeout: Number(extra.connect_timeout ?? 30) * 1000,
      charset: "utf8mb4",
      flags: ["-LOCAL_FILES"],
      multipleStatements: true,
      maxPreparedStatements: 8,
      rowsAsArray: true,
      supportBigNumbers: true,
      bigNumberStrings: true,
      dateStrings: true,
      jsonStrings: true,
      timezone: "Z",
      ...(isEncrypted && {
        ssl: {
          ...files,
          rejectUnauthorized: mode.startsWith("verify"),
          verifyIdentity: mode === "verify-full",
        },
      }),
    });
    await new Promise((resolve, reject) => client.once("connect", resolve).on("error", reject)).catch(
      (error) => {
        socket.destroy();
        throw error;
      },
    );
    return Object.assign(client, { destroy: () => socket.destroy() });
  }

  try {
    return await attempt(mode !== "off");
  } catch (error) {
    if ((error as mysql.QueryError).code !== "HANDSHAKE_NO_SSL_SUPPORT") throw error;
    if (mode === "if-offered") return attempt(false);
    throw new Error('the server has no TLS. To do without, put "ssl_mode": "DISABLED" in the extra.', {
      cause: error,
    });
  }
}

function kindOf(
  { Types }: Library,
  { name, columnType, characterSet, extendedFormat }: mysql.FieldPacket,
): Column["kind"] {
  const is = (...types: number[]): boolean => types.includes(columnType ?? NaN);
  if (is(Types.GEOMETRY))
    throw new Error(`"${name}" is a geometry. Select it with ST_AsText() or ST_AsBinary().`);
  if (is(Types.TINY, Types.SHORT, Types.INT24, Types.LONG, Types.LONGLONG, Types.YEAR)) return "integer";
  if (is(Types.FLOAT, Types.DOUBLE)) return "float";
  if (is(Types.DECIMAL, Types.NEWDECIMAL)) return "decimal";
  if (is(Types.BIT)) return "bits";
  if (is(Types.JSON) || extendedFormat === "json") return "json";
  if (is(Types.DATE, Types.TIME, Types.DATETIME, Types.TIMESTAMP, Types.NULL)) return "text";
  return characterSet === BINARY_CHARSET ? "binary" : "text";
}

function toCell(value: unknown, bitCount: number | undefined): Cell {
  if (typeof value === "number") return String(value);
  if (!bitCount || !Buffer.isBuffer(value)) return value as Cell;
  return BigInt(`0x0${value.toString("hex")}`)
    .toString(2)
    .padStart(bitCount, "0");
}

function toParameter({ TypedParameter }: Library, value: unknown): unknown {
  // mysql2 would send a whole number as a double.
  if (Number.isSafeInteger(value)) return TypedParameter.BIGINT(value as number);
  if (typeof value !== "bigint") return value;
  return value < 0n ? TypedParameter.BIGINT(value) : TypedParameter.BIGINT.unsigned(value);
}

export async function openMysql(connection: Connection): Promise<Driver> {
  const { default: library } = await importPeer("mysql2", () => import("mysql2"));
  const client = await open(library, connection);
  let warnings = 0;

  function execute(text: string, values?: unknown[], receiver: Receiver = {}, on = client): Promise<number> {
    const rows = pacedRows(on, receiver);
    const parameters = values?.map((value) => toParameter(library, value)) as mysql.ExecuteValues | undefined;
    const query = parameters ? on.execute(text, parameters) : on.query(text);
    let bitCounts: (number | undefined)[] = [];
    let changed = 0;
    query.on("fields", (fields?: mysql.FieldPacket[]) => {
      try {
        bitCounts =
          fields?.map((field) => (field.columnType === library.Types.BIT ? field.columnLength : 0)) ?? [];
        if (fields)
          receiver.onColumns?.(fields.map((field) => ({ name: field.name, kind: kindOf(library, field) })));
      } catch (error) {
        rows.fail(error);
      }
    });
    query.on("result", (result: unknown[] | mysql.ResultSetHeader) => {
      if (Array.isArray(result)) return rows.push(result.map((value, at) => toCell(value, bitCounts[at])));
      changed += Number(result.affectedRows);
      warnings = result.warningStatus;
    });
    query.on("error", rows.fail).on("end", () => rows.end(changed));
    on.on("error", rows.fail);
    return rows.done.finally(() => on.off("error", rows.fail));
  }

  async function select(text: string, on = client): Promise<string[][]> {
    const rows: string[][] = [];
    await execute(text, undefined, { onRow: (row) => void rows.push(row.map(String)) }, on);
    return rows;
  }

  const [[sqlMode = "", hostname, sessionId] = []] = await select(
    "select @@sql_mode, @@hostname, connection_id()",
  );
  const modes = sqlMode.split(",");

  return {
    lexing: {
      dialect: "mysql",
      backslashIn: modes.includes("NO_BACKSLASH_ESCAPES") ? "" : modes.includes("ANSI_QUOTES") ? "'" : `'"`,
      hasBrackets: modes.includes("MSSQL"),
    },
    execute,
    // Unlike BEGIN, this also holds after a statement that commits by itself.
    begin: () => execute("set autocommit = 0"),
    prepareTransfer: () => execute("set time_zone = '+00:00', net_write_timeout = 3600"),
    async insert(table, columns, rows) {
      const tuple = `(${columns.map(({ kind }) => (kind === "bits" ? "cast(conv(?, 2, 10) as unsigned)" : "?")).join()})`;
      const names = columns.map(({ name }) => name).join();
      await execute(`insert into ${table} (${names}) values ${rows.map(() => tuple).join()}`, rows.flat());
      // Outside strict mode, a value that doesn't fit is cut, with only a warning.
      const loss =
        warnings > 0 && (await select("show warnings")).find(([, code]) => code !== UNSAFE_FOR_BINLOG);
      if (loss) throw new Error(loss[2]);
    },
    async requireTransactions(table) {
      const [[, definition = ""] = []] = await select(`show create table ${table}`);
      const engine = /^\) (?:ENGINE|TYPE)=(\w+)/m.exec(definition)?.[1];
      if (
        (await select("show engines")).some(
          ([name, , , canRollBack]) => name === engine && canRollBack === "NO",
        )
      )
        throw new Error(
          `${table} is a ${engine} table, so a failure would leave half of the rows. Make it InnoDB.`,
        );
    },
    async cancel() {
      const other = await open(library, connection);
      try {
        // Behind a load balancer, the same id on another server is someone else's session.
        const [[reached] = []] = await select("select @@hostname", other);
        if (reached !== hostname)
          throw new Error(`The query runs on ${hostname}, but this reached ${reached}.`);
        await select(`kill connection ${Number(sessionId)}`, other);
      } finally {
        other.end();
      }
    },
    async close() {
      client.end();
      client.destroy();
    },
  };
}
