import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { findPsql } from "../../db/client/cluster/index.ts";
import { migrate } from "../../db/client/migrator/migrate.ts";
import { readMigrations, schemaRevision } from "../../db/client/migrator/sources.ts";
import { TestDatabase } from "../../db/test-support/database.ts";
import { useInstallation } from "../../worker/test-support/installation.ts";
import { dumpedVersions, readDump, thisVersion } from "./files.ts";
import { approveAsUser, expectViewsToShow, finishRuns, schemaOf } from "./test-support/checks.ts";
import { leaksIn } from "./test-support/leaks.ts";

const makeIt = "run `node scripts/dumps/main.ts` and commit what it writes";

async function load(url: string, sql: string) {
  const flags = ["--no-psqlrc", "--quiet", "--single-transaction", "--set=ON_ERROR_STOP=1", "--file=-"];
  execFileSync(await findPsql(), [...flags, url], { input: sql, stdio: "pipe" });
}

/** Otherwise the older build would take the upgraded database for its own, and put its SQL back. */
function expectRevisionRaised(dumped: { version: string; revision: number }, changedFiles: number) {
  if (dumped.version === thisVersion || changedFiles === 0) return;
  const advice = `The SQL has changed since ${dumped.version}: raise schemaRevision in db/client/migrator/sources.ts`;
  expect(schemaRevision, advice).toBeGreaterThan(dumped.revision);
}

test("only a release that changes SQL must raise the revision", () => {
  const earlier = { version: "0.0.1", revision: schemaRevision };
  expect(() => expectRevisionRaised(earlier, 1)).toThrow("raise schemaRevision");
  expectRevisionRaised(earlier, 0);
  expectRevisionRaised({ ...earlier, revision: schemaRevision - 1 }, 1);
  expectRevisionRaised({ ...earlier, version: thisVersion }, 1);
});

test.each(["test-only-token", "/opt/tools", "/home/someone", "/srv/checkout"])(
  "%s would be found in text, in bytea and in a view",
  (leak) => {
    const bytea = `\\x${Buffer.from(`at (file://${leak})`).toString("hex")}`;
    for (const sql of [`1\t${leak}`, `first\\n${leak}`, `1\t\\${bytea}`])
      expect(leaksIn({ sql, views: {} })).toEqual([leak]);
    for (const value of [leak, bytea])
      expect(leaksIn({ sql: "", views: { xcoms: [{ value }] } })).toEqual([leak]);
  },
);

test("this version has a dump", () => {
  expect(dumpedVersions(), `There is none of ${thisVersion}: ${makeIt}`).toContain(thisVersion);
});

describe.each(dumpedVersions())("the database of %s", (version) => {
  const site = useInstallation({ scheduler: false, worker: false });
  const dump = readDump(version);
  let migratedSchema: string;
  let revision: number;
  let changedFiles: number;

  async function refuseIfStale() {
    const applied = await site.rows("select * from millrace_engine.installed_files where kind = 'migration'");
    const hashes = new Set(readMigrations().map(({ hash }) => hash));
    const edited = applied.filter(({ hash }) => !hashes.has(hash)).map(({ name }) => name);
    if (edited.length === 0) return;
    throw new Error(
      `The dump of ${version} is stale: ${edited.join(", ")} changed after it was made. ` +
        `If ${version} is released, undo that and add a migration. If it isn't, ${makeIt}.`,
    );
  }

  beforeAll(async () => {
    await site.rows("drop schema millrace, millrace_engine, millrace_jobs cascade");
    if (!(await site.value("select to_regrole($1)", [dump.memberRole])))
      await site.rows(`create role ${dump.memberRole}`);
    await load(site.url, dump.sql);
    await refuseIfStale();
    revision = await site.value("select max(revision) from millrace_engine.installed_files");
    changedFiles = await migrate(site.url);
    migratedSchema = await schemaOf(site);
    // Deadlines and due times are as they were, in whichever year this runs.
    await site.setClock(dump.dumpedAt);
    mkdirSync(site.path(".millrace"));
    writeFileSync(site.path(".millrace/secret-key"), dump.secretKey);
  });

  test("holds no secret in clear, and names no machine's folders", () => {
    expect(leaksIn(dump)).toEqual([]);
  });

  test("has, if an upgrade changes it, a revision that its own release refuses", () => {
    expectRevisionRaised({ version, revision }, changedFiles);
  });

  test("has, once migrated, the schema of a fresh one", async () => {
    const fresh = await new TestDatabase().open();
    onTestFinished(() => fresh.close());
    expect(migratedSchema).toBe(await schemaOf(fresh));
  });

  test("shows all that it showed then", async () => {
    await expectViewsToShow(site, dump.views);
  });

  test("lets its users in, and finishes its runs", async () => {
    await approveAsUser(site);
    await finishRuns(site);
  });
});
