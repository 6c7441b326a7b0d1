import { sql } from "kysely";
import type { Db } from "../connect.ts";
import { type CodeFile, readCode, readMigrations, schemaRevision, type SqlFile } from "./sources.ts";

export class SchemaError extends Error {}

export interface InstalledFile {
  name: string;
  kind: "migration" | CodeFile["kind"];
  hash: string;
  revision: number;
}

export interface SchemaChanges {
  migrations: SqlFile[];
  changedCode: CodeFile[];
  removedCode: InstalledFile[];
}

async function readInstalled(db: Db): Promise<InstalledFile[]> {
  const { rows } = await sql<{ found: boolean }>`
    select to_regclass('millrace_engine.installed_files') is not null as found`.execute(db);
  if (!rows[0]?.found) return [];
  return (await sql<InstalledFile>`select * from millrace_engine.installed_files`.execute(db)).rows;
}

/** What this build would change in the database. Refuses one that it doesn't know how to bring up to date. */
export async function pendingChanges(db: Db): Promise<SchemaChanges> {
  const installed = await readInstalled(db);
  const migrations = readMigrations();
  const code = readCode();
  const builtHashes = new Map([...migrations, ...code].map((file) => [file.name, file.hash]));
  const installedHashes = new Map(installed.map((file) => [file.name, file.hash]));

  for (const file of installed) {
    const builtHash = builtHashes.get(file.name);
    if (file.revision > schemaRevision || (file.kind === "migration" && builtHash === undefined)) {
      throw new SchemaError("This database was migrated by a newer Millrace. Upgrade the millrace package.");
    }
    if (file.kind === "migration" && builtHash !== file.hash) {
      throw new SchemaError(
        `Migration ${file.name} differs from the one that this database has. Use the build that made it, or a new database.`,
      );
    }
  }
  return {
    migrations: migrations.filter((file) => !installedHashes.has(file.name)),
    changedCode: code.filter((file) => installedHashes.get(file.name) !== file.hash),
    removedCode: installed.filter((file) => !builtHashes.has(file.name)),
  };
}

export function countChanges({ migrations, changedCode, removedCode }: SchemaChanges): number {
  return migrations.length + changedCode.length + removedCode.length;
}

export async function assertMigrated(db: Db): Promise<void> {
  if (countChanges(await pendingChanges(db)) > 0) {
    throw new SchemaError(
      "The database is not set up for this version of Millrace. Run `millrace db migrate`.",
    );
  }
  const { rows } = await sql<{ is_open: boolean | null }>`
    select has_schema_privilege(to_regrole(millrace_engine.member_role()), 'millrace', 'usage') as is_open`.execute(
    db,
  );
  if (!rows[0]?.is_open) {
    throw new SchemaError(
      "The database lacks its role or its grants, as after a restore. Run `millrace db migrate`.",
    );
  }
}
