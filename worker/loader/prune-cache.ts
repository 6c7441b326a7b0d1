// Removes unpacked code that nothing will soon run. It is unpacked again if an old run is cleared.
import { readdir, rename, rm, stat } from "node:fs/promises";
import path from "node:path";
import { sql } from "kysely";
import type { Db } from "../../db/client/connect.ts";

const KEPT_MS = 86_400_000;
/** A bundle's hash, or what a killed process left of its draft. */
const OWN_NAME = /^[0-9a-f]+(\.draft-.+)?$/;

async function bundlesInUse(db: Db): Promise<Set<string>> {
  const { rows } = await sql<{ bundle_hash: string }>`
    select distinct bundle_hash from millrace_engine.dag_versions where version_key in (
      select version_key from millrace_engine.dags where not is_removed
      union select version_key from millrace_engine.attempts
      union select version_key from millrace_engine.runs
        where end_date is null or end_date > millrace_engine.current_moment() - ${KEPT_MS} * interval '1 ms'
    )`.execute(db);
  return new Set(rows.map((row) => row.bundle_hash));
}

export async function pruneCache(db: Db, cacheFolder: string): Promise<void> {
  const old: string[] = [];
  for (const name of (await readdir(cacheFolder)).filter((entry) => OWN_NAME.test(entry))) {
    const found = await stat(path.join(cacheFolder, name)).catch(() => undefined);
    if (found && Date.now() - found.mtimeMs > KEPT_MS) old.push(name);
  }
  if (old.length === 0) return;

  const inUse = await bundlesInUse(db);
  for (const name of old.filter((entry) => !inUse.has(entry))) {
    // Moved aside first, so that nobody takes half a tree for a whole one.
    const aside = path.join(cacheFolder, `${name}.draft-${process.pid}`);
    await rename(path.join(cacheFolder, name), aside);
    await rm(aside, { recursive: true, force: true });
  }
}
