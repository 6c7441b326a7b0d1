import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { useDatabase } from "../../test-support/database.ts";
import { call } from "../call.ts";
import { type CallFunction, Keyring, saveConnection, saveVariable } from "./index.ts";
import { startKeyring } from "./start.ts";

const database = useDatabase();
const folder = mkdtempSync(join(tmpdir(), "millrace-keys-"));
const asOwner: CallFunction = (name, args) => call(database.db, name, args);
const errors: string[] = [];
const start = (home: string) =>
  startKeyring(database.db, { homeFolder: join(folder, home), log: { error: (text) => errors.push(text) } });
const stored = (column: string, table: string, name: string) =>
  database.value(
    `select ${column} from millrace_engine.${table} where ${table === "variables" ? "key" : "conn_id"} = $1`,
    [name],
  );
let keyring: Keyring;

beforeAll(async () => {
  [keyring] = await Promise.all([start("first"), start("first")]);
});
afterAll(() => rmSync(folder, { recursive: true }));

test("a key is generated only for a database that has none, and a process without it says so", async () => {
  expect(errors).toEqual([]);
  expect(statSync(join(folder, "first/secret-key")).mode & 0o777).toBe(0o600);
  await start("second");
  expect(errors).toEqual([expect.stringContaining("MILLRACE_SECRET_KEY is not set")]);
  expect(statSync(join(folder, "second/secret-key"), { throwIfNoEntry: false })).toBeUndefined();
  await expect(
    saveVariable(asOwner, new Keyring(folder, "x".repeat(32)), { key: "token", value: "v" }),
  ).rejects.toThrow("MILLRACE_SECRET_KEY does not match");
  expect(() => new Keyring(folder, "short")).toThrow("under 32 characters");
});

test.each([
  ["plain", "text", false],
  ["Slack_TOKEN", "text", true],
  ["privateKey", "text", true],
  ["header", '{"X-Api-Key": "x"}', true],
  ["aws.access.key", "text", true],
  ["AccountKey", "text", true],
  ["kube_config", "text", true],
  ["kube_config_path", "text", false],
  ["sort_key", "text", false],
  ["nested", '[{"db": {"Password": "x"}}]', true],
  ["under", '{"secrets": {"list": [1]}}', true],
  ["nul", '{"a": "\\u0000", "token": "x"}', true],
  ["switch", '{"use_proxy": false, "token": "", "secret": null}', false],
  ["db_url", "postgres://etl:hunter2@db/shop", true],
  ["jdbc", "jdbc:sqlserver://db;user=etl;Password=hunter2", true],
  ["urls", '{"dsn": "redis:\\/\\/:hunter2@cache"}', true],
  ["home_page", "https://example.com:8443/@someone?to=a:b@c", false],
  ["mention", '{"note": "password"}', false],
])("SQL and the client agree on whether %s = %s is a secret", async (key, value, isSecret) => {
  const inSql = database.rows("select millrace.set_variable($1, $2)", [key, value]);
  if (isSecret) await expect(inSql).rejects.toThrow("millrace variables set");
  else await inSql;
  await saveVariable(asOwner, keyring, { key, value });
  expect(
    await database.rows("select value, is_secret from millrace.variables where key = $1", [key]),
  ).toEqual([{ value: isSecret ? null : value, is_secret: isSecret }]);
});

test("a secret stays one, and *** keeps it", async () => {
  await saveVariable(asOwner, keyring, { key: "marked", value: "first", isSecret: true });
  await saveVariable(asOwner, keyring, { key: "marked", value: "second" });
  await saveVariable(asOwner, keyring, { key: "marked", value: "***", isSecret: false, description: "kept" });
  expect(keyring.open("variable marked", await stored("sealed_value", "variables", "marked"))).toBe("second");
  expect(await stored("description", "variables", "marked")).toBe("kept");
  await expect(database.rows("select millrace.set_variable('marked', 'x')")).rejects.toThrow("is a secret");
  await expect(saveVariable(asOwner, keyring, { key: "new_token", value: "***" })).rejects.toThrow(
    "real value",
  );
});

test.each([
  [{ key: "absent", value: "x", mustExist: true }, "P0002"],
  [{ key: "absent", description: "x", mustExist: true }, "P0002"],
  [{ key: "absent" }, "22004"],
  [{ key: "plain", value: "x", mustExist: false }, "23505"],
  [{ key: "big_token", value: "x".repeat(2 ** 20 + 1) }, "54000"],
])("a variable that can't be saved is refused (%#)", async (change, code) => {
  await expect(saveVariable(asOwner, keyring, change)).rejects.toMatchObject({ code });
});

test("a connection changes in part, and what was sent back masked is kept", async () => {
  const extra = '{"id": 12345678901234567890, "auth": {"api_key": "key-one"}}';
  await saveConnection(asOwner, keyring, {
    connId: "db",
    connType: "http",
    host: "a",
    port: 1,
    password: "pw",
    extra,
  });
  const masked = await database.value("select extra from millrace.connections");
  expect(masked).toBe('{"id":12345678901234567890,"auth":{"api_key":"***"}}');
  await saveConnection(asOwner, keyring, {
    connId: "db",
    port: null,
    password: "***",
    extra: masked.replace("id", "n"),
  });
  await database.rows("select millrace.set_connection('db', login => 'me')");
  expect(await database.rows("select host, port, login, has_password from millrace.connections")).toEqual([
    { host: "a", port: null, login: "me", has_password: true },
  ]);
  expect(keyring.open("password db", await stored("sealed_password", "connections", "db"))).toBe("pw");
  expect(keyring.open("extra db", await stored("sealed_extra", "connections", "db"))).toBe(
    '{"n":12345678901234567890,"auth":{"api_key":"key-one"}}',
  );
});

test("a URL with a password is masked in an extra, and kept when it is sent back masked", async () => {
  const extra = '{"dsn":"mysql://etl:hunter2@db","stars":"***"}';
  await saveConnection(asOwner, keyring, { connId: "dsn", connType: "generic", extra });
  const masked = await stored("masked_extra", "connections", "dsn");
  expect(masked).toBe('{"dsn":"***","stars":"***"}');
  await saveConnection(asOwner, keyring, { connId: "dsn", extra: masked });
  expect(keyring.open("extra dsn", await stored("sealed_extra", "connections", "dsn"))).toBe(extra);
});

test.each([
  ["set_connection('c', 'http', 'https://me:hunter2@host')", "has a password in its host"],
  ["set_connection('c', 'http', password => 'x')", "millrace connections add"],
  ["set_connection('c', 'http', extra => '{}')", "millrace connections add"],
  ["set_connection('c')", "needs a conn_type"],
  ["set_connection('c d', 'http')", "has an id with other than"],
  ["set_connection('c', 'http', port => -1)", "port from 1 to 65535"],
  ["set_connection('c', 'http', port => 70000)", "port from 1 to 65535"],
  ["set_sealed_variable('v', 'in clear')", "not sealed"],
  [`set_sealed_connection('db', '{"masked_extra": "{\\"token\\": \\"x\\"}"}')`, "secret in its masked extra"],
])("SQL refuses %s", async (statement, message) => {
  await expect(database.rows(`select millrace.${statement}`)).rejects.toThrow(message);
});

test("a sealed value that SQL copies elsewhere does not open there", async () => {
  const sealed = await stored("sealed_extra", "connections", "db");
  await database.rows("select millrace.set_sealed_variable('copy', $1)", [sealed]);
  await expect(
    saveVariable(asOwner, keyring, { key: "copy", value: '{"auth": {"api_key": "***"}}' }),
  ).rejects.toThrow("copied from elsewhere");
});
