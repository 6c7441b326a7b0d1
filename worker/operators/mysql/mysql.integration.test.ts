import { expect, test } from "vitest";
import { freePort } from "../../test-support/programs.ts";
import { scratchDags, selfSignedCertificate } from "../../test-support/scratch-dags.ts";
import { openMysql } from "../sql/drivers/mysql.ts";
import { commonFiles, HEADER, testCommonBehaviour } from "../sql/test-support/behaviour.ts";
import { asConnection, startMariadb, startPostgres } from "../sql/test-support/servers.ts";
import { COMMON_POSITIONS, fuzzPositions } from "../sql/test-support/values.ts";

const { key, cert } = selfSignedCertificate();
// With no strict mode, and a zone that is not UTC, the server changes values wherever it gets the chance.
const maria = await startMariadb(
  `--ssl-key=${key}`,
  `--ssl-cert=${cert}`,
  "--sql-mode=",
  "--default-time-zone=+09:00",
);
const postgres = await startPostgres();
const connections = { db: maria.connection, pg: postgres.connection };

const dags = await scratchDags({
  // SLEEP would notice by itself that its client has gone.
  ...commonFiles("benchmark(1e11, md5(1))"),
  "own.ts": `${HEADER}
const copy = (id, sourceConnId, text, destinationConnId, options) =>
  sql.genericTransfer(id, { sourceConnId, sql: text, destinationConnId, destinationTable: id, ...options });
dag("round_trip", {}, () => {
  chain(copy("there", "db", "select * from original", "pg"), copy("back", "pg", "select * from there", "db"));
  copy("twin", "db", "select * from original", "db", { preoperator: "create table if not exists twin like original; delete from twin" });
});
dag("own", {}, () => {
  copy("narrow", "pg", "select case when n = 9000 then 'too long' else 'ok' end from generate_series(1, 10000) n", "db", { preoperator: "delete from narrow" });
  copy("truncating", "pg", "select 'a'", "db", { destinationTable: "narrow", preoperator: "truncate narrow" });
  copy("myisam", "pg", "select 'a'", "db", { preoperator: "delete from myisam" });
  run("procedure", "create procedure greet(who text) begin set who = concat('hi ', who); select who; end; call greet({{ dag_run.conf.v }})");
  run("collated", "select count(*) from myisam where word <> {{ dag_run.conf.v }}");
  run("own_placeholder", "select ? + 1, json_object('a', 1), x'00ff'", { parameters: [1] });
});`,
});

testCommonBehaviour({
  dags,
  connection: maria.connection,
  closedPort: await freePort(),
  running: async (word) =>
    (
      await maria.rows(
        `select 1 from information_schema.processlist where user = 'etl' and info like '%${word}%'`,
      )
    ).length,
  notes: async () => (await maria.rows("select note from notes")).flat(),
});

test("a transfer is exact, there and back", async () => {
  await maria.rows(`
    create table original (id int, big bigint unsigned, exact decimal(65, 30), single float, wide double, day date,
      moment datetime(6), instant timestamp(6) null, span time(6), bytes blob, doc json, words text, flag bit(1), bits bit(12), yes boolean);
    insert into original values
      (1, 18446744073709551615, 12345678901234567890123456789012345.123456789012345678901234567891, 16777215, 0.30000000000000004e0, '0001-01-01',
       '2021-03-14 02:30:00.000001', '2021-01-01 09:00:00.123456', '-838:59:58.000001', x'00ff5c27', '{"a": 9007199254740993, "b": 1.10}', '😀 \\\\N \\'\\t\\n', 1, 5, true),
      (2, 0, -0.5, 1.2345678e-30, 1e308, '9999-12-31', '1000-01-01', '2038-01-01', '00:00:00', '', 'null', '', 0, 0, false);
    insert into original (id) values (3);
    create table back like original`);
  await postgres.rows(`create table there (id int, big numeric, exact numeric, single real, wide float8, day date, moment timestamp,
    instant timestamptz, span interval, bytes bytea, doc json, words text, flag boolean, bits bit(12), yes boolean)`);

  const { results, errors } = await dags.run("round_trip", { connections });
  expect(errors).toEqual({});
  expect(results).toEqual({ there: 3, back: 3, twin: 3 });
  expect(
    await postgres.value(
      `select concat_ws('|', big, exact, single, moment, instant at time zone 'UTC', span, bytes, doc, words, flag, bits) from there where id = 1`,
    ),
  ).toBe(
    "18446744073709551615|12345678901234567890123456789012345.123456789012345678901234567891|1.6777215e+07|2021-03-14 02:30:00.000001|" +
      `2021-01-01 00:00:00.123456|-838:59:58.000001|\\x00ff5c27|{"a": 9007199254740993, "b": 1.10}|😀 \\N '\t\n|t|000000000101`,
  );
  for (const table of ["back", "twin"]) {
    expect(
      await maria.rows(
        `select id from (select * from original intersect select * from ${table}) same order by id`,
      ),
    ).toEqual([[1], [2], [3]]);
  }
});

test("a transfer that would lose or change data leaves the table as it was, and procedures run", async () => {
  await maria.rows(
    `create table narrow (word varchar(3)) select 'old' as word; create table myisam engine = MyISAM select 'old' as word`,
  );
  const { results, errors } = await dags.run("own", { connections, conf: { v: "\\';" } });
  expect(errors).toEqual({
    narrow: expect.stringContaining("Data truncated for column 'word'"),
    truncating: expect.stringContaining("Empty the table with DELETE"),
    myisam: expect.stringContaining("is a MyISAM table"),
  });
  expect(await maria.rows("select * from narrow, myisam")).toEqual([["old", "old"]]);
  expect(results).toEqual({
    procedure: [["hi \\';"]],
    collated: [[1]],
    own_placeholder: [[2, { a: 1 }, "AP8="]],
  });
});

test("TLS checks the certificate and its name, unless told not to", async () => {
  async function cipher(extra: object, host = "127.0.0.1") {
    const driver = await openMysql(asConnection({ ...maria.connection, host, extra }));
    let name;
    await driver.execute("show status like 'Ssl_cipher'", undefined, {
      onRow: (row) => void (name = row[1]),
    });
    await driver.close();
    return name;
  }
  expect(await cipher({ ssl: { ca: cert } })).toMatch(/^TLS/);
  expect(await cipher({ ssl_mode: "REQUIRED" })).toMatch(/^TLS/);
  await expect(cipher({ ssl_mode: "VERIFY_IDENTITY" })).rejects.toThrow("self-signed");
  await expect(cipher({ ssl: { ca: cert } }, "localhost")).rejects.toThrow("does not match");
  // Another spelling of the loopback address, which is not known as one.
  await expect(cipher({}, "127.1")).rejects.toThrow("self-signed");
});

test.for(["", "NO_BACKSLASH_ESCAPES", "ANSI_QUOTES", "ANSI,NO_BACKSLASH_ESCAPES", "MSSQL"])(
  "values arrive as text in the sql_mode '%s'",
  async (mode) => {
    await maria.rows(`set global sql_mode = '${mode}'`);
    const driver = await openMysql(asConnection(maria.connection));
    const backslash = mode.includes("NO_BACKSLASH") ? "\\\\" : "\\";
    const positions = [
      ...COMMON_POSITIONS,
      { sql: "1 as `{{ v }}`", isName: true },
      { sql: "# it's {{ v }}\n'a'", gives: () => "a" },
      { sql: "'\\\\{{ v }}'", gives: (value) => backslash + value },
      { sql: "concat('' /*! , '{{ v }}' */)", mayRefuse: true },
      { sql: "concat('a' /*!999999 , '{{ v }}' */)", gives: () => "a", mayRefuse: true },
      ...(/ANSI|MSSQL/.test(mode) ? [] : [{ sql: `"'""{{ v }}"`, gives: (value) => `'"${value}` }]),
    ];
    await fuzzPositions(driver, positions, 400).finally(driver.close);
  },
);
