import { Logger, runMigrations } from "graphile-worker";
import type pg from "pg";
import { connect, createPool } from "../connect.ts";
import { assertOwnSessions } from "../pooler.ts";
import { OLDEST_MAJOR } from "../postgres-version.ts";
import { applyCode, dropCode } from "./apply-code.ts";
import { schemaRevision, type SqlFile } from "./sources.ts";
import { countChanges, pendingChanges, type SchemaChanges, SchemaError } from "./status.ts";

/** graphile-worker gets a schema of its own, apart from one that the application may have. */
export const jobSchema = "millrace_jobs";

const prepare = `
  create schema if not exists millrace;
  create schema if not exists millrace_engine;
  comment on schema millrace is 'Millrace: views to inspect it and functions to operate it.';
  comment on schema millrace_engine is 'Private to Millrace. Use the millrace schema.';
  set local search_path = millrace_engine, pg_temp;
  set local check_function_bodies = off;
  create table if not exists installed_files (
    name text primary key, kind text not null, hash text not null, revision integer not null
  )`;

const finish = `
  update installed_files set revision = ${String(schemaRevision)};
  select ${jobSchema}.complete_jobs(array(select (${jobSchema}.add_job(name)).id from job_names))`;

async function install(
  client: pg.ClientBase,
  file: SqlFile,
  kind: string,
  apply: (isNew: boolean) => Promise<unknown>,
): Promise<void> {
  const removed = await client.query("delete from installed_files where name = $1", [file.name]);
  await client.query("insert into installed_files values ($1, $2, $3, 0)", [file.name, kind, file.hash]);
  await apply(removed.rowCount === 0).catch((cause: unknown) => {
    const { message, detail } = cause as pg.DatabaseError;
    throw new SchemaError(`Could not install ${file.name}: ${message}${detail ? ` (${detail})` : ""}`, {
      cause,
    });
  });
}

async function applyChanges(client: pg.ClientBase, changes: SchemaChanges): Promise<void> {
  await client.query(prepare);
  for (const file of changes.migrations)
    await install(client, file, "migration", () => client.query(file.text));
  for (const file of changes.changedCode) {
    await install(client, file, file.kind, (isNew) => applyCode(client, file, isNew));
  }
  for (const { name, kind } of changes.removedCode) {
    await dropCode(client, name, kind);
    await client.query("delete from installed_files where name = $1", [name]);
  }
  await client.query(finish);
}

async function assertSuitableServer(client: pg.ClientBase): Promise<void> {
  const { rows } = await client.query<{ major: number; encoding: string }>(
    "select current_setting('server_version_num')::int / 10000 as major, current_setting('server_encoding') as encoding",
  );
  const [{ major, encoding }] = rows as [(typeof rows)[number]];
  if (major < OLDEST_MAJOR) {
    throw new SchemaError(
      `Millrace needs PostgreSQL ${String(OLDEST_MAJOR)} or later, and this is ${String(major)}.`,
    );
  }
  if (encoding !== "UTF8") {
    throw new SchemaError(
      `Millrace needs a database created with ENCODING 'UTF8', and this one has ${encoding}.`,
    );
  }
}

/** Brings the database up to this build, all or nothing. Any number may run at once. Returns how many files changed. */
export async function migrate(url: string): Promise<number> {
  // The lock below belongs to a session.
  await assertOwnSessions(url);
  const pool = createPool(url, "migrate");
  const db = connect(url, "migrate");
  let client: pg.PoolClient | undefined;
  try {
    client = await pool.connect();
    await assertSuitableServer(client);
    await client.query("select pg_advisory_lock(hashtextextended('millrace migrate', 0))");
    const changes = await pendingChanges(db);
    // graphile-worker's migrator can't run inside a transaction.
    await runMigrations({ pgPool: pool, schema: jobSchema, logger: new Logger(() => () => undefined) });
    await client.query("begin");
    if (countChanges(changes) > 0) await applyChanges(client, changes);
    // Also when nothing has changed: a restored database may have lost its role and grants.
    await client.query("select millrace_engine.open_to_members()");
    await client.query("commit");
    return countChanges(changes);
  } finally {
    client?.release(true);
    await Promise.all([pool.end(), db.destroy()]);
  }
}
