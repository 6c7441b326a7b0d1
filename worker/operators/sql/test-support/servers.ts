import { execFileSync } from "node:child_process";
import { userInfo } from "node:os";
import { join } from "node:path";
import mysql from "mysql2/promise";
import { afterAll } from "vitest";
import { eventually, TestDatabase } from "../../../../db/test-support/database.ts";
import { mariadbProgram, startServer } from "../../../test-support/programs.ts";
import { scratchFolder } from "../../../test-support/scratch-dags.ts";

/** An empty database, and Airflow's fields for it. */
export async function startPostgres() {
  const database = await new TestDatabase().open("template0");
  afterAll(() => database.close());
  const { hostname, port, username, password, pathname } = new URL(database.url);
  const fields = { host: hostname, port: Number(port), login: username, password, schema: pathname.slice(1) };
  return Object.assign(database, { connection: { conn_type: "postgres", ...fields } });
}

export async function startMariadb(...settings: string[]) {
  const program = mariadbProgram();
  const folder = scratchFolder();
  const socketPath = join(folder, "socket");
  const base = [
    "--no-defaults",
    `--user=${userInfo().username}`,
    `--datadir=${folder}/data`,
    "--innodb-log-file-size=16M",
  ];
  execFileSync("mariadb-install-db", [...base, "--skip-test-db", "--auth-root-authentication-method=normal"]);
  const server = await startServer(program, (port) => [
    ...base,
    ...[
      "--bind-address=127.0.0.1",
      `--port=${port}`,
      `--socket=${socketPath}`,
      "--character-set-server=utf8mb4",
    ],
    ...settings,
  ]);
  const admin = await eventually(() =>
    mysql.createConnection({ socketPath, user: "root", multipleStatements: true, rowsAsArray: true }),
  );
  afterAll(() => (admin.destroy(), server.stop()));
  await admin.query(
    "create database shop; use shop; grant all on shop.* to 'etl'@'%' identified by 'dummy-etl-password'",
  );
  return {
    connection: {
      conn_type: "mysql",
      host: "127.0.0.1",
      port: server.port,
      login: "etl",
      password: "dummy-etl-password",
      schema: "shop",
    },
    rows: async (text: string) => (await admin.query(text))[0] as any[][],
  };
}

/** As a task gets it. */
export function asConnection({ conn_type, ...fields }: any) {
  return { connId: "db", connType: conn_type, extra: {}, ...fields };
}
