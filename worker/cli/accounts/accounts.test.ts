import { readFileSync, writeFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { call } from "../../../db/client/call.ts";
import { useInstallation } from "../../test-support/installation.ts";
import { millraceIn } from "../test-support/millrace.ts";

const site = useInstallation({ scheduler: false, worker: false });
const { ok, fails, json, run } = millraceIn(site);
const logsIn = async (username: string, password: string) =>
  (await call(site.db, "log_in", { username, password, address: "192.0.2.1" })).token !== null;
const user = async (name: string) =>
  (await site.rows("select * from millrace.users where username = $1", [name]))[0];
const grantsOf = (role: string) =>
  site.column(
    "select concat_ws(' ', permission, dag_id, '#' || tag) from millrace.role_permissions where role = $1 order by 1",
    [role],
  );
const passwordIn = (output: string) => /Password: (\w+)/.exec(output)[1];

/** As Notepad saves it. */
function save(name: string, content: unknown) {
  writeFileSync(
    site.path(name),
    `\uFEFF${JSON.stringify(content, null, 2).replaceAll("\n", "\r\n")}\r\n\r\n`,
  );
  return name;
}

describe.concurrent("users", () => {
  test("are created with Airflow's flags, and a second time changes nothing", async () => {
    await ok(
      "users create --role Admin --username a --email a@example.com --firstname f --lastname l --password p",
    );
    await ok("users create -r Viewer -u A -e e -f g -l m -p q");
    expect((await json("users list")).find(({ username }) => username === "a")).toMatchObject({
      email: "a@example.com",
      first_name: "f",
      last_name: "l",
      roles: ["Admin"],
    });
    expect(await logsIn("a", "p")).toBe(true);
    expect(await fails("users create -u b -r Boss -p p")).toContain("There is no role 'Boss'");
  });

  test("get a password from stdin, or a generated one", async () => {
    await ok("users create -u piped -r Public", { input: " two words \r\nanother line\n" });
    expect(await logsIn("piped", " two words ")).toBe(true);
    for (const flag of ["", "--use-random-password"]) {
      expect(await logsIn("piped", passwordIn(await ok(`users reset-password -u piped ${flag}`)))).toBe(true);
    }
  });

  test("are found by an address that only one has", async () => {
    await site.rows(`select millrace.create_user(name, roles => '{Viewer}', email => email)
      from (values ('one', 'one@example.com'), ('twin1', 'twin'), ('twin2', 'twin')) v (name, email)`);
    await ok("users add-role -e ONE@example.com -r op");
    await Promise.all([ok("users remove-role -u one -r Viewer"), ok("users deactivate -u one")]);
    expect(await user("one")).toMatchObject({ roles: ["Op"], is_active: false });
    await Promise.all([ok("users activate -u one"), ok("users delete -u twin1")]);
    expect([(await user("one")).is_active, await user("twin1")]).toEqual([true, undefined]);
    await site.rows("select millrace.create_user('twin3', email => 'twin')");
    expect(await fails("users delete -e twin")).toContain("twin2, twin3");
  });

  test("are imported all or none, and export as they came", async () => {
    const ida = {
      username: "ida",
      email: "ida@example.com",
      firstname: "Ída",
      lastname: "",
      roles: ["Op", "User"],
    };
    for (const [bad, reason] of [
      [{ username: "bad", roles: ["Boss"] }, "There is no role 'Boss'"],
      [{ username: "bad", roles: "Op" }, "roles must be a list"],
    ]) {
      expect(await fails(`users import ${save("bad-users.json", [ida, bad])}`)).toContain(
        `entry 2 ('bad') in bad-users.json: ${reason}`,
      );
    }
    expect(await user("ida")).toBeUndefined();
    await ok(`users import ${save("users.json", [{ id: 7, ...ida }])}`);
    expect(JSON.parse(await ok("users export -"))).toContainEqual({ ...ida, active: true });
  });
});

describe.concurrent("roles", () => {
  test("get and lose permissions, by our names or Airflow's, and survive an export", async () => {
    await ok("roles create sales spare");
    await Promise.all([
      ok("roles add-perms sales -a trigger_dags operate_dags -r DAG:report TAG:eu"),
      ok("roles add-perms sales -a can_read -r Pools DAG:other"),
    ]);
    await ok("roles del-perms sales -r TAG:eu");
    const grants = ["operate_dags report", "read_dags other", "read_pools", "trigger_dags report"];
    expect(await grantsOf("sales")).toEqual(grants);

    await ok("roles export roles.json --pretty");
    expect(JSON.parse(readFileSync(site.path("roles.json"), "utf8"))).toContainEqual({
      name: "spare",
      resource: "",
      action: "",
    });
    await ok("roles delete sales spare");
    await ok("roles import roles.json");
    expect(await grantsOf("sales")).toEqual(grants);
    expect(await json("roles list -p")).toContainEqual({
      name: "sales",
      resource: "DAG:report",
      action: "operate_dags,trigger_dags",
    });
  });

  test("from Airflow never open more DAGs than they did there, and come all or none", async () => {
    const entries = [
      { name: "team", resource: "DAG:report", action: "can_edit,can_read" },
      { name: "team", resource: "DAG Run:report", action: "can_create" },
      ...["DAG Runs", "Task Logs", "Audit Logs"].map((resource) => ({
        name: "team",
        resource,
        action: "can_read",
      })),
    ];
    const withTypo = [...entries, { name: "team", resource: "report", action: "trigger_dags" }];
    expect(await fails(`roles import ${save("bad-roles.json", withTypo)}`)).toContain("entry 6 ('team')");
    expect(await fails("roles add-perms team -a can_read -r Website")).toContain("There is no role 'team'");
    expect((await run(`roles import ${save("team.json", entries)}`)).stderr).toContain(
      "Skipped can_read on Task Logs",
    );
    expect(await grantsOf("team")).toEqual([
      "operate_dags report",
      "read_dags report",
      "trigger_dags report",
    ]);
  });
});

describe("a linked database login", () => {
  beforeAll(async () => {
    await site.define(`for (const id of ["mine", "hidden"]) dag(id, {}, () => { empty("a"); });`);
    await site.rows(`select millrace.create_role('one_dag'), millrace.grant_permission('one_dag', 'trigger_dags', 'mine');
      select millrace.create_user('lin', roles => '{one_dag}')`);
  });

  test("uses the command line with its user's permissions, and shows in the audit log", async () => {
    const login = await site.createLogin();
    await ok(`users link-login -u lin ${login.name}`);
    const lin = millraceIn({ projectFolder: site.projectFolder, url: login.url });
    const [dags, , hidden, refused, token] = await Promise.all([
      lin.json("dags list"),
      lin.ok("dags trigger mine"),
      lin.fails("dags trigger hidden"),
      lin.fails("users add-role -u lin -r Admin"),
      lin.ok("tokens create script --days 30"),
    ]);
    expect(dags.map(({ dag_id }) => dag_id)).toEqual(["mine"]);
    expect(hidden).toContain("no DAG 'hidden'");
    expect(refused).toContain("manage_users");
    expect(token).toMatch(/^millrace_\w{64}\n$/);

    const [listed, ...others] = await lin.json("tokens list");
    expect([listed.name, listed.expires_at, others]).toEqual(["script", expect.any(String), []]);
    await lin.ok(`tokens revoke ${listed.token_id}`);
    expect(await site.rows("select from millrace.tokens where username = 'lin'")).toEqual([]);
    expect(await json("audit list -u lin -d mine")).toMatchObject([
      { action: "trigger_dag", door: "cli", database_login: login.name },
    ]);
  });
});
