import { readFileSync } from "node:fs";
import { sql } from "kysely";
import { beforeAll, describe, expect, test } from "vitest";
import { useInstallation } from "../../worker/test-support/installation.ts";
import { type Gate, openGate } from "../client/acting.ts";
import { call } from "../client/call.ts";
import { migrate } from "../client/migrator/migrate.ts";
import { eventually, TestDatabase } from "../test-support/database.ts";

const millrace = useInstallation({ scheduler: false, worker: false });
let gate: Gate;
beforeAll(async () => {
  gate = await openGate(millrace.db);
});

const logIn = (username: string, password: string, address = "192.0.2.1") =>
  call(millrace.db, "log_in", { username, password, address });

const as = (token: string | null, statement: string) =>
  gate.actAs({ token: token ?? undefined, door: "rest" }, async (db) =>
    (await sql.raw<any>(statement).execute(db)).rows.map((row) => Object.values(row)[0]),
  );
const whoIs = async (token: string | null) =>
  (await as(token, "select username from millrace.users where is_me"))[0];

describe("a password", () => {
  test("is stored as a slow hash, counts to its last character, and goes with a name in any case", async () => {
    const password = `${"long ".repeat(20)}ｐａｓｓ`;
    await call(millrace.db, "create_user", { username: "Long", password });
    expect(await millrace.value("select password_hash from millrace_engine.users")).toMatch(/^\$2a\$11\$/);
    expect((await logIn("long", password.slice(0, -1))).token).toBeNull();
    expect(await whoIs((await logIn(" LONG ", password.normalize("NFKC"))).token)).toBe("Long");
  });

  test("that is absent matches nothing", async () => {
    await call(millrace.db, "create_user", { username: "program" });
    expect((await logIn("program", "")).token).toBeNull();
  });

  test("changes only with the current one, which ends sessions and keeps API tokens", async () => {
    await call(millrace.db, "create_user", { username: "changer", password: "old" });
    const { token } = await logIn("changer", "old");
    const [apiToken] = (await as(token, "select millrace.create_token('script')")) as [string];
    await expect(as(token, "select millrace.set_password('changer', 'new')")).rejects.toThrow(
      "current password",
    );
    await as(token, "select millrace.set_password('changer', 'new', 'old')");
    expect([await whoIs(token), await whoIs(apiToken)]).toEqual([undefined, "changer"]);
    expect((await logIn("changer", "old")).token).toBeNull();
  });

  test("can be guessed five times from one address, even at once, and still works from another", async () => {
    await call(millrace.db, "create_user", { username: "target", password: "right" });
    const guesses = await Promise.all([1, 2, 3, 4, 5, 6, 7].map((n) => logIn("target", `guess ${n}`)));
    expect(guesses.filter((guess) => guess.retry_after_seconds !== null)).toHaveLength(2);
    expect(await logIn("target", "right")).toMatchObject({
      token: null,
      retry_after_seconds: expect.any(Number),
    });
    expect((await logIn("target", "right", "192.0.2.2")).token).not.toBeNull();
    await millrace.advanceClock("15 minutes");
    expect((await logIn("target", "right")).token).not.toBeNull();
  });

  test("typed as the username stays out of the audit log", async () => {
    await logIn("typed in the wrong field", "");
    expect(JSON.stringify(await millrace.rows("select * from millrace.audit_log"))).not.toContain(
      "wrong field",
    );
  });
});

test("a token ends by logging out, revoking, expiring, and while its user is inactive", async () => {
  await call(millrace.db, "create_user", { username: "holder", password: "secret" });
  const newToken = (name: string, lasts: string | null) =>
    millrace.value("select millrace.create_token($1, millrace_engine.current_moment() + $2, 'holder')", [
      name,
      lasts,
    ]);
  const [first, second] = [(await logIn("holder", "secret")).token, (await logIn("holder", "secret")).token];
  const [revoked, brief, lasting] = [
    await newToken("revoked", null),
    await newToken("brief", "1 hour"),
    await newToken("lasting", null),
  ];
  const valid = () =>
    Promise.all([first, second, revoked, brief, lasting].map(async (token) => Boolean(await whoIs(token))));

  await as(first, "select millrace.log_out()");
  await as(second, "select millrace.revoke_token(token_id) from millrace.tokens where name = 'revoked'");
  expect(await valid()).toEqual([false, true, false, true, true]);
  await millrace.advanceClock("25 hours");
  expect(await valid()).toEqual([false, false, false, false, true]);
  await call(millrace.db, "update_user", { username: "holder", is_active: false });
  expect(await whoIs(lasting)).toBeUndefined();
  expect(
    JSON.stringify(
      await millrace.rows("select encode(token_hash, 'escape'), t::text from millrace_engine.tokens t"),
    ),
  ).not.toContain(lasting);
});

test("single sign-on sets roles at each login, and never takes over a user of the same name", async () => {
  const signOn = (subject: string, username: string, roles: string[]) =>
    call(millrace.db, "log_in_by_sso", {
      issuer: "https://sso.example",
      subject,
      username,
      roles,
      email: null,
      first_name: null,
      last_name: null,
    });
  await call(millrace.db, "create_user", { username: "local", roles: ["Admin"] });
  await expect(signOn("1", "LOCAL", ["Viewer"])).rejects.toThrow("There is a user 'LOCAL' already");

  const { token } = await signOn("1", "remote", ["Op"]);
  expect(await as(token, "select role from millrace.roles")).toEqual(["Op"]);
  expect((await signOn("1", "renamed", [])).token).toBeNull();
  expect(await as(token, "select role from millrace.roles")).toEqual([]);
});

test("a grant by tag follows the DAGs' tags, and shows a file only to those who see all of its DAGs", async () => {
  const dag = (id: string, tag: string) => `dag("${id}", { tags: ["${tag}"] }, () => { empty("only"); });`;
  await millrace.define(dag("alone", "sales"), "alone.ts");
  await millrace.define(dag("shared", "sales") + dag("payroll", "staff"), "shared.ts");
  await millrace.rows(`
    select millrace.create_role('Sales'), millrace.grant_permission('sales', 'operate_dags', tag => 'sales');
    select millrace.create_user('seller', roles => '{Sales}')`);
  const token = await millrace.value("select millrace.create_token('test', null, 'seller')");

  expect(await as(token, "select dag_id from millrace.dags order by 1")).toEqual(["alone", "shared"]);
  expect(await as(token, "select filename from millrace.dag_sources")).toEqual(["alone.ts"]);
  await as(token, "select millrace.pause_dag('alone')");
  await expect(as(token, "select millrace.trigger_dag('alone')")).rejects.toThrow(
    "lack the permission trigger_dags",
  );

  await millrace.define(dag("alone", "staff"), "alone.ts");
  expect(await as(token, "select dag_id from millrace.dags")).toEqual(["shared"]);
});

test.each([
  ["create_user('seller')", "There is a user 'seller' already"],
  ["create_user(' padded')", "can't be a username"],
  ["create_user('new', '')", "A password has 1 to 1000 characters"],
  ["create_user('new', roles => '{Boss}')", "There is no role 'Boss'"],
  ["delete_role('admin')", "is built in"],
  ["grant_permission('Sales', 'fly')", "There is no permission 'fly'"],
  ["grant_permission('Sales', 'edit_pools', 'alone')", "can't be limited to some DAGs"],
  ["revoke_permission('Sales', 'operate_dags')", "has no such grant"],
  ["link_login('seller', 'nobody')", "PostgreSQL has no login 'nobody'"],
  ["link_login('seller', session_user)", "no permission could limit it"],
  ["create_token('mine')", "owner is not a user"],
])("%s is refused with its cause", async (statement, message) => {
  await expect(millrace.rows(`select millrace.${statement}`)).rejects.toThrow(message);
});

test("a login linked in one installation can't read another in the same cluster, nor its own once unlinked", async () => {
  const other = await new TestDatabase().open("template0");
  try {
    await migrate(other.url);
    const login = await millrace.createLogin();
    await millrace.rows(
      "select millrace.create_user('linked', roles => '{Admin}'), millrace.link_login('linked', $1)",
      [login.name],
    );
    const atHome = await millrace.session(login.url);
    const away = await other.session(
      Object.assign(new URL(login.url), { pathname: new URL(other.url).pathname }).href,
    );

    expect((await atHome.query("select from millrace.dags")).rowCount).toBe(3);
    await expect(away.query("select from millrace.dags")).rejects.toThrow("permission denied");
    await millrace.rows("select millrace.delete_user('linked')");
    await expect(atHome.query("select from millrace.dags")).rejects.toThrow("permission denied");
  } finally {
    await other.close();
  }
});

test("a login that waits for a password change holds nothing that the change needs", async () => {
  await millrace.rows(`
    select millrace.create_user('racing');
    insert into millrace_engine.failed_logins values ('racing', '192.0.2.1', now() - interval '1 day')`);
  const change = await millrace.session();
  await change.query("begin; update millrace_engine.users set email = null where username = 'racing'");
  const login = logIn("racing", "new");
  await eventually(async () =>
    expect(
      await millrace.rows(
        "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'",
      ),
    ).toHaveLength(1),
  );
  await change.query("select millrace.set_password('racing', 'new'); commit");
  expect(await whoIs((await login).token)).toBe("racing");
});

test("an API token that expires can't make one that outlasts it", async () => {
  await call(millrace.db, "create_user", { username: "visitor" });
  const token = await millrace.value("select millrace.create_token('visit', '2100-01-02Z', 'visitor')");
  await expect(as(token, "select millrace.create_token('for ever')")).rejects.toThrow("outlasts");
  expect(await as(token, "select millrace.create_token('shorter', '2100-01-01Z')")).toHaveLength(1);
});

test("a login that permissions can't apply to is not linked", async () => {
  const { name } = await millrace.createLogin();
  await millrace.rows(`alter role ${name} noinherit; select millrace.create_user('apart')`);
  await expect(millrace.rows("select millrace.link_login('apart', $1)", [name])).rejects.toThrow("NOINHERIT");
});

describe("docs/access.md", () => {
  const site = useInstallation({ scheduler: false, worker: false });
  const page = readFileSync(new URL("../../docs/access.md", import.meta.url), "utf8");

  test("has SQL that runs, and makes an account for one DAG", async () => {
    await site.define(`for (const id of ["sales_report", "payroll"]) dag(id, {}, () => { empty("a"); });`);
    for (const [, statements] of page.matchAll(/^```sql\n(.*?)^```/gms)) await site.pool.query(statements);
    const url = Object.assign(new URL(site.url), { username: "sam_db" });
    await site.rows(`alter role sam_db password '${url.password}'`);
    const sam = await site.session(url.href);
    expect((await sam.query("select dag_id from millrace.dags")).rows).toEqual([{ dag_id: "sales_report" }]);
    await sam.query("select millrace.trigger_dag('sales_report')");
    expect(await site.rows("select from millrace.tokens")).toEqual([]);
  });

  test("lists every permission with the first role that has it", async () => {
    const permissions = await site.rows(`
      select distinct on (permission) permission, role from millrace.role_permissions join millrace.roles using (role)
      where is_built_in order by permission, array_position('{Viewer,User,Op,Admin}', role)`);
    expect(permissions).not.toEqual([]);
    for (const { permission, role } of permissions)
      expect(page).toMatch(new RegExp(`\`${permission}\`.*\\| ${role} `));
  });
});
