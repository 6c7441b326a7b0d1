import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";
import { TLSSocket } from "node:tls";
import { expect, test } from "vitest";
import { freePort } from "../../test-support/programs.ts";
import { scratchDags, selfSignedCertificate } from "../../test-support/scratch-dags.ts";
import { openPostgres } from "../sql/drivers/postgres.ts";
import { commonFiles, HEADER, testCommonBehaviour } from "../sql/test-support/behaviour.ts";
import { asConnection, startPostgres } from "../sql/test-support/servers.ts";
import { COMMON_POSITIONS, fuzzPositions } from "../sql/test-support/values.ts";

const postgres = await startPostgres();
const { key, cert } = selfSignedCertificate();
const dags = await scratchDags({
  // The server's own check for a client that has gone would hide a cancel that didn't work.
  ...commonFiles("set_config('client_connection_check_interval', '0', false); select pg_sleep(600)"),
  "bad_code.ts": `${HEADER} dag("bad", {}, () => { run("a", ["select 1", task("b", () => "x")()]); });`,
  "own.ts": `${HEADER} import { postgresHook } from "millrace/postgres";
dag("own", {}, () => {
  const copy = (id, text, options) => sql.genericTransfer(id, { sourceConnId: "db", destinationConnId: "db", sql: text, destinationTable: id, ...options });
  run("types", \`select true, '\\\\x00ff'::bytea, '{"a": [9007199254740993, 1.5]}'::jsonb, 'NaN'::float8, 0.1::float8 + 0.2::float8, date '2021-02-27', $1::int[]\`, { parameters: [[1, 2]] });
  run("bodies", \`create function twice(x text) returns text begin atomic select case when true then x || x end; end;
    do $$ begin raise notice 'got %', '{{ dag_run.conf.v }}'; end $$; select twice({{ dag_run.conf.v }})\`);
  run("vacuum", "vacuum kept; vacuum kept", { autocommit: true });
  run("huge", "select repeat('x', 1000000) from generate_series(1, 100000)");
  run("no_tls", "select 1", { connId: "strict" });
  run("other_type", "select {{ 1 }}", { connId: "web" });
  task("caught", async () => (await postgresHook(db)).transaction((tx) => tx.run("select 1 / 0").catch(() => {})))();
  copy("kept", "select nullif(n, 9000) from generate_series(1, 10000) n", { preoperator: "truncate kept" });
  copy("by_name", "select n as b, -n as \\"A\\" from generate_series(1, 10000) n");
  copy("recast", "select true, false, true, '1234'::bytea");
  copy("crossed", "select 1 as b, 2 as c", { destinationTable: "by_name" });
});`,
});

testCommonBehaviour({
  dags,
  connection: postgres.connection,
  closedPort: await freePort(),
  running: (word) =>
    postgres.value(
      "select count(*)::int from pg_stat_activity where datname = current_database() and state = 'active' and query ~ $1",
      [word],
    ),
  notes: () => postgres.column("select note from notes"),
});

test("PostgreSQL's own types, bodies and limits, and transfers within it", async () => {
  await postgres.rows(
    "create table kept (n int not null); insert into kept values (7); create table by_name (a int, b int)",
  );
  await postgres.rows("create table recast (words text, doc jsonb, flag int, n int)");
  const v = "$$; '\\";
  const { results, errors, logs, states } = await dags.run("own", {
    conf: { v },
    connections: {
      db: postgres.connection,
      strict: { ...postgres.connection, extra: { sslmode: "verify-full" } },
      web: "http://127.0.0.1",
    },
  });
  expect(results.types).toEqual([
    [true, "AP8=", { a: ["9007199254740993", 1.5] }, "NaN", 0.1 + 0.2, "2021-02-27", "{1,2}"],
  ]);
  expect(results.bodies).toEqual([[v + v]]);
  expect(logs.bodies).toContain(`NOTICE: got ${v}`);
  expect(states.vacuum).toBe("success");
  expect(errors).toEqual({
    huge: expect.stringContaining("over the limit of 16 MiB"),
    no_tls: expect.stringContaining('"strict": the server has no TLS'),
    other_type: expect.stringContaining('"web" has the type http'),
    caught: expect.stringContaining("Could not commit"),
    kept: expect.stringMatching(/write to kept \(rows 8001 to 10000\).*null value/),
    crossed: expect.stringContaining("(b, c) don't line up with the table's (a, b)"),
  });
  expect(await postgres.column("select n from kept")).toEqual([7]);
  expect(await postgres.rows("select * from recast")).toEqual([
    { words: "true", doc: false, flag: 1, n: 1234 },
  ]);
  expect(results.by_name).toBe(10000);
  expect(await postgres.value("select count(distinct b)::int from by_name where a = -b and b > 0")).toBe(
    10000,
  );
});

test("TLS checks the certificate and its name, unless told not to", async ({ onTestFinished }) => {
  // The test cluster has no TLS, so this answers for it, as a pooler would.
  const front = createServer((socket) =>
    socket.once("data", () => {
      socket.write("S");
      const secure = new TLSSocket(socket, {
        isServer: true,
        key: readFileSync(key),
        cert: readFileSync(cert),
      });
      pipeline(secure, connect(postgres.connection.port, "127.0.0.1"), secure, () => undefined);
    }),
  );
  await once(front.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void front.close());
  const open = async (extra: object, host = "127.0.0.1") =>
    (
      await openPostgres(asConnection({ ...postgres.connection, host, port: front.address().port, extra }))
    ).close();

  await open({ sslrootcert: cert });
  await open({ sslmode: "require" });
  await expect(open({ sslrootcert: cert }, "localhost")).rejects.toThrow("does not match");
  // Another spelling of the loopback address, which is not known as one.
  await expect(open({}, "127.1")).rejects.toThrow("self-signed");
});

test("an IAM login is refused, but not an extra that turns it off as Python spells that", async () => {
  const open = (iam: string) => openPostgres(asConnection({ ...postgres.connection, extra: { iam } }));
  await expect(open("True")).rejects.toThrow("IAM logins are not supported");
  await (await open("False")).close();
});

test("an output can't be SQL", () => {
  expect(JSON.stringify(dags.importErrors)).toContain("would run a value as code");
});

test.for(["on", "off"])("values arrive as text with standard_conforming_strings %s", async (setting) => {
  const extra = { options: `-c standard_conforming_strings=${setting} -c escape_string_warning=off` };
  const driver = await openPostgres(asConnection({ ...postgres.connection, extra }));
  const positions = [
    ...COMMON_POSITIONS,
    { sql: '1 as "{{ v }}"', isName: true },
    { sql: "E'\\'\\\\{{ v }}\\n'", gives: (value) => `'\\${value}\n` },
    { sql: "E'a'\n'\\'{{ v }}'", gives: (value) => `a'${value}` },
    { sql: "$${{ v }}$$" },
    { sql: "$a$'$q${{ v }}${{ v }}$a$", gives: (value) => `'$q$${value}$${value}` },
    { sql: "/* /* {{ v }} */ ' {{ v }} */ 'a'", gives: () => "a" },
    { sql: "text'{{ v }}'" },
    { sql: "N'{{ v }}|'", gives: (value) => `${value}|`, mayRefuse: true },
  ];
  await fuzzPositions(driver, positions, 500).finally(driver.close);
});
