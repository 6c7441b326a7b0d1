import { readFileSync } from "node:fs";
import { join } from "node:path";
import { format, resolveConfig } from "prettier";
import { afterEach, beforeEach, expect, inject, test } from "vitest";
import { TestDatabase } from "../../test-support/database.ts";
import { runOnce } from "../../test-support/server.ts";
import { describeTypes } from "../describe-types.ts";
import { migrate } from "./migrate.ts";
import { assertMigrated } from "./status.ts";

let database: TestDatabase;
beforeEach(async ({ task }) => {
  database = await new TestDatabase().open(task.name.includes("empty database") ? "template0" : undefined);
});
afterEach(() => database.close());

const outdate = (name: string) =>
  database.rows("update millrace_engine.installed_files set hash = 'older' where name = $1", [name]);

test("the generated types are those of the SQL", async () => {
  const file = join(import.meta.dirname, "../generated.ts");
  const expected = await format(await describeTypes(database.db), {
    ...(await resolveConfig(file)),
    filepath: file,
  });
  expect(readFileSync(file, "utf8") === expected, "Run `npm run types`").toBe(true);
});

test("several migrations of an empty database at once install it once, with pgcrypto wherever it is", async () => {
  await database.rows("create extension pgcrypto");
  await expect(assertMigrated(database.db)).rejects.toThrow("millrace db migrate");
  const changed = await Promise.all([1, 2, 3].map(() => migrate(database.url)));
  expect(changed.filter((count) => count > 0)).toHaveLength(1);
  await assertMigrated(database.db);
  await database.rows("select millrace.create_user('someone', 'a password')");
});

test("an owner who may not create roles is told so, and the empty database stays empty", async () => {
  const login = await database.createLogin();
  await runOnce(
    inject("serverUrl"),
    `alter database ${new URL(login.url).pathname.slice(1)} owner to ${login.name}`,
  );
  await expect(migrate(login.url)).rejects.toMatchObject({ hint: expect.stringContaining("createrole") });
  expect(await database.value("select to_regnamespace('millrace')")).toBeNull();
});

test("changed code is replaced in place, under a user's own view, and removed code is dropped", async () => {
  await database.rows(`
    create view public.my_pools as select name from millrace.pools;
    drop function millrace.delete_pool;
    create function millrace.delete_pool(name text, older integer) returns void language sql as '';
    create function millrace.retired() returns void language sql as '';
    insert into millrace_engine.installed_files values ('millrace.retired', 'function', '', 1)`);
  await Promise.all(["millrace.pools", "millrace.delete_pool"].map(outdate));

  expect(await migrate(database.url)).toBe(3);
  expect(await database.column("select * from public.my_pools")).toEqual(["default_pool"]);
  expect(
    await database.column(
      "select oid::regprocedure from pg_proc where proname in ('delete_pool', 'retired')",
    ),
  ).toEqual(["millrace.delete_pool(text)"]);
  expect(
    await database.value("select reloptions from pg_class where oid = 'millrace.pools'::regclass"),
  ).toContain("security_invoker=true");
});

test("a database from a newer build, or with another migration, is refused", async () => {
  await outdate("0001_foundation");
  await expect(migrate(database.url)).rejects.toThrow("0001_foundation differs");
  await database.rows("update millrace_engine.installed_files set revision = revision + 1");
  await expect(migrate(database.url)).rejects.toThrow("newer Millrace");
  await expect(assertMigrated(database.db)).rejects.toThrow("newer Millrace");
});

test("in a cluster that lacks its role, as after a restore, migrating lets linked logins in again", async () => {
  const login = await database.createLogin();
  await database.rows(
    "select millrace.create_user('linked', roles => '{Viewer}'), millrace.link_login('linked', $1)",
    [login.name],
  );
  await database.rows(`
    revoke ${await database.value("select millrace_engine.member_role()")} from ${login.name};
    update millrace_engine.installation set installation_id = '${login.name}'`);
  const session = await database.session(login.url);
  await expect(session.query("select from millrace.pools")).rejects.toThrow("permission denied");
  await expect(assertMigrated(database.db)).rejects.toThrow("as after a restore. Run `millrace db migrate`");

  await migrate(database.url);
  await assertMigrated(database.db);
  expect((await session.query("select from millrace.pools")).rowCount).toBe(1);
});
