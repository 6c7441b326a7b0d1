// Writes this version's dump. README.md says when.
import { execFileSync } from "node:child_process";
import { mkdtemp, readFile, realpath, rm } from "node:fs/promises";
import { hostname, tmpdir } from "node:os";
import path from "node:path";
import { findPostgresBinaries, startLocalCluster } from "../../db/client/cluster/index.ts";
import { createPool } from "../../db/client/connect.ts";
import { OLDEST_MAJOR } from "../../db/client/postgres-version.ts";
import { type Companion, thisVersion, writeDump } from "./files.ts";
import { type Site, whileInFlight } from "./populate.ts";
import { readViews } from "./views.ts";

const checkout = path.resolve(import.meta.dirname, "../..");

/** Stack traces, the loader's records and the list of processes all name the machine. */
function withoutMachine(text: string, { projectFolder }: Site): string {
  const places = { [projectFolder]: "/project", [checkout]: "/millrace" };
  let plain = text;
  for (const [place, standIn] of Object.entries(places)) {
    if (text.includes(Buffer.from(place).toString("hex"))) throw new Error(`A stored file names ${place}`);
    plain = plain.replaceAll(place, standIn);
  }
  // Only where it is a whole value, since a host may be called anything.
  const host = hostname().replaceAll(".", "\\.");
  return plain.replace(new RegExp(`(?<=^|\\t|"hostname":")${host}(?=[\\t"])`, "gm"), "host");
}

async function dump(site: Site, pgDump: string): Promise<void> {
  const { rows } = await site.pool.query<Pick<Companion, "dumpedAt" | "memberRole">>(
    `select now()::text as "dumpedAt", millrace_engine.member_role() as "memberRole"`,
  );
  const companion: Companion = {
    ...rows[0]!,
    secretKey: await readFile(path.join(site.projectFolder, ".millrace/secret-key"), "utf8"),
    views: await readViews(site.pool),
  };
  // With its grants, as an upgrade finds a database. Older psqls don't know \restrict.
  const sql = execFileSync(pgDump, ["--no-owner", site.url], { encoding: "utf8", maxBuffer: Infinity });
  writeDump(thisVersion, "sql", withoutMachine(sql.replace(/^\\(un)?restrict .*\n/gm, ""), site));
  writeDump(thisVersion, "json", withoutMachine(JSON.stringify(companion), site));
}

// A dump loads into later versions of PostgreSQL, but not into earlier ones.
const { folder } = await findPostgresBinaries({ major: OLDEST_MAJOR });
process.env.MILLRACE_POSTGRES_BIN = folder;

const projectFolder = await realpath(await mkdtemp(path.join(tmpdir(), "millrace-dump-")));
const cluster = await startLocalCluster(path.join(projectFolder, ".millrace"), {
  serverSettings: { fsync: "off" },
});
const site = { url: cluster.url, projectFolder, pool: createPool(cluster.url, "dump") };
try {
  await whileInFlight(site, () => dump(site, path.join(folder, "pg_dump")));
  console.log(`Wrote the dump of ${thisVersion} to scripts/dumps/fixtures`);
} finally {
  await site.pool.end();
  await cluster.stop();
  await rm(projectFolder, { recursive: true });
}
