import pg from "pg";
import type { CodeFile } from "./sources.ts";

/** What PostgreSQL answers when CREATE OR REPLACE would change an object's shape. */
const cannotReplace = new Set(["42P13", "42P16"]);

async function signaturesOf(client: pg.ClientBase, name: string): Promise<string[]> {
  const { rows } = await client.query<{ signature: string }>(
    `select oid::regprocedure::text as signature from pg_proc
     where pronamespace = split_part($1, '.', 1)::regnamespace and proname = split_part($1, '.', 2)`,
    [name],
  );
  return rows.map((row) => row.signature);
}

/** Never cascades: a user's own view on top of ours stops the migration and is named. */
export async function dropCode(client: pg.ClientBase, name: string, kind: string): Promise<void> {
  const objects = kind === "view" ? [name] : await signaturesOf(client, name);
  if (objects.length > 0) await client.query(`drop ${kind} ${objects.join(", ")}`);
}

/** Replaces the object in place where it can, which keeps its grants and whatever depends on it. */
export async function applyCode(client: pg.ClientBase, file: CodeFile, isNew: boolean): Promise<void> {
  if (isNew) {
    await client.query(file.text);
    return;
  }
  const before = await signaturesOf(client, file.name);
  await client.query("savepoint replacing");
  try {
    // With new arguments the old function would stay as an overload, and COMMENT ON would not know which is meant.
    await client.query(file.text.replace(/^comment on function [^]*/m, ""));
    const after = await signaturesOf(client, file.name);
    if (after.length > before.length) await client.query(`drop function ${before.join(", ")}`);
  } catch (error) {
    if (!(error instanceof pg.DatabaseError && cannotReplace.has(error.code ?? ""))) throw error;
    await client.query("rollback to replacing");
    await dropCode(client, file.name, file.kind);
  }
  await client.query(file.text);
  await client.query("release replacing");
}
