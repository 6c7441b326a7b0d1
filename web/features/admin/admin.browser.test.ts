import { beforeAll, expect, test } from "vitest";
import { eventually } from "../../../worker/test-support/installation.ts";
import { passwordOf } from "../../../worker/test-support/two-teams.ts";
import { expectAccessible, shows, useConsole } from "../../test-support/console.ts";

const { millrace, open, addUser } = useConsole();
const markup = `<img src=x onerror="alert(1)">`;
const uri = "s3://a/b +c.日本%2F?x=1&y";

beforeAll(async () => {
  await millrace.define(`
    const orders = asset(${JSON.stringify(uri)});
    dag("load", {}, () => {
      bash("write", { command: "true", outlets: [orders] });
      triggerDagRun("start", { triggerDagId: "mail" });
      triggerDagRun("templated", { triggerDagId: "{{ dag_run.conf.next }}" });
    });
    dag("report", { schedule: orders, tags: ["finance"] }, () => { empty("only"); });
    dag("mail", {}, () => { externalTaskSensor("wait", { externalDagId: "report" }); });
    dag("apart", { schedule: asset("other") }, () => { empty("only"); });
    dag("reader", {}, () => {
      task("check", async () => {
        const { host, password, extra } = await context().connection("db");
        const found = JSON.stringify([await context().variable("api_token"), host, password, extra]);
        if (found !== '["hunter2","replica","hunter3",{"token":"hunter4","ssl":true}]') throw new Error("Changed");
      })();
    });`);
});

const button = (within, name) => within.getByRole("button", { name, exact: true });
const field = (page, label) => page.getByRole("dialog").getByLabel(new RegExp(`^${label}( \\*)?$`));
const row = (page, hasText) => page.locator("main tbody tr", { hasText });
const go = (page, name) => page.getByRole("navigation").getByRole("link", { name, exact: true }).click();

async function submit(page, values, verb = "Save") {
  for (const [label, value] of Object.entries(values)) await field(page, label).fill(value);
  await button(page.getByRole("dialog"), verb).click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

test("a pool is created, resized and deleted, and a new one never replaces another", async () => {
  const page = await open("/pools?create=true");
  await submit(page, { Name: "gpu", Slots: "2", Description: markup });
  await shows(row(page, "gpu"), markup);
  await button(page, "New pool").click();
  await field(page, "Name").fill("gpu");
  await field(page, "Name").press("Enter");
  await page.getByText("The pool 'gpu' already exists").waitFor();
  await button(page, "Cancel").click();
  await button(page, "Edit gpu").click();
  await submit(page, { Slots: "0" });
  await shows(row(page, "gpu"), /Full[^]*0 \/ 0/);
  await expectAccessible(page);
  await button(page, "Delete gpu").click();
  await submit(page, {}, "Delete");
  expect(await millrace.column("select name from millrace.pools")).toEqual(["default_pool"]);
});

test("editing a variable and a connection keeps their secrets, which no page shows", async () => {
  const page = await open("/variables?create=true");
  await submit(page, { Key: "api_token", Value: "hunter2" });
  await button(page, "Edit api_token").click();
  await submit(page, { Description: "For the API" });
  await shows(row(page, "api_token"), /For the API\s+Secret/);
  expect(await page.content()).not.toContain("hunter");

  await go(page, "Connections");
  await button(page, "New connection").click();
  await submit(page, {
    "Connection id": "db",
    Type: "odbc",
    Host: "main",
    Port: "5432",
    Password: "hunter3",
    Extra: '{"token": "hunter4"}',
  });
  await button(page, "Edit db").click();
  expect(await field(page, "Extra").inputValue()).toBe('{"token":"***"}');
  await expectAccessible(page);
  await submit(page, { Host: "replica", Extra: '{"token": "***", "ssl": true}' });
  await shows(row(page, "odbc"), "replica:5432");
  expect(await page.content()).not.toContain("hunter");
  expect(await millrace.ended(await millrace.trigger("reader"))).toBe("success");
});

test("an import is previewed, names its bad entry, and takes all or nothing", async () => {
  await millrace.rows("select millrace.set_variable('x_old', 'before')");
  const stored = () =>
    millrace.column(
      "select concat(key, '=', value) from millrace.variables where key like 'x%' order by key",
    );
  const page = await open("/variables");
  await button(page, "Import").click();
  const preview = page.getByRole("region", { name: "Preview" });
  const choose = (entries) =>
    page.locator("input[type=file]").setInputFiles({
      name: "export.json",
      mimeType: "application/json",
      buffer: Buffer.from(`\uFEFF${JSON.stringify(entries, null, 4).replaceAll("\n", "\r\n")}`),
    });
  await choose({ x_new: 1, x_bad: { value: 1, description: 2 } });
  await shows(preview, "entry 'x_bad' in export.json: its description must be text");
  expect(await button(page.getByRole("dialog"), "Import").isDisabled()).toBe(true);
  await choose({ x_new: "日本", x_old: "after", x_password: "hunter5" });
  await shows(preview, /2 new, 1 to replace[^]*x_password\s+Secret/);
  await expectAccessible(page);
  await page.getByLabel("Keep the variables that exist").check();
  await shows(preview, "2 new, 0 to replace, 1 to keep");
  expect(await stored()).toEqual(["x_old=before"]);
  await submit(page, {}, "Import");
  expect(await stored()).toEqual(["x_new=日本", "x_old=before", "x_password="]);
});

test("an account for one DAG is made, and its user logs in and changes their password", async () => {
  const admin = await open("/roles?create=true");
  await admin.getByPlaceholder("DAG id").fill("mail");
  await admin.getByRole("option", { name: "mail" }).click();
  await admin.getByLabel("Trigger runs").check();
  await expectAccessible(admin);
  await submit(admin, { Name: "mailers" });
  await shows(row(admin, "mailers"), /DAG id: mail\s+See DAGs · Trigger runs/);
  await go(admin, "Users");
  await button(admin, "New user").click();
  await admin.getByRole("combobox", { name: "Roles" }).click();
  await admin.getByRole("option", { name: "mailers" }).click();
  await submit(admin, { Username: "sam", Password: "first" });
  await expectAccessible(admin);

  const page = await open("/dags", { as: null, expectedErrors: /status of 401/ });
  async function logIn(password) {
    await page.locator("[name=username]").fill("sam");
    await page.locator("[name=password]").fill(password);
    await button(page, "Log in").click();
    await button(page, "Account: sam").waitFor();
  }
  await logIn("first");
  await page.getByLabel("Trigger mail").waitFor();
  expect(await page.locator("tbody tr").count()).toBe(1);
  await page.goto("/assets?tab=graph");
  await shows(page.locator("main"), "No DAG depends on");
  await button(page, "Account: sam").click();
  await page.getByRole("menuitem", { name: "Change password" }).click();
  await submit(page, { "Current password": "first", "New password": "second", "The same again": "second" });
  await logIn("second");

  await admin.goto("/roles?edit=mailers");
  await admin.getByLabel("Applies to").selectOption("tag");
  await admin.getByPlaceholder("Tag").fill("finance");
  await admin.getByRole("option", { name: "finance" }).click();
  await admin.getByLabel("Trigger runs").uncheck();
  await submit(admin, {});
  expect(
    await millrace.column(
      "select concat_ws(' ', permission, dag_id, tag) from millrace.role_permissions where role = 'mailers'",
    ),
  ).toEqual(["read_dags finance"]);
});

test("an emitted event starts its DAG, and the graph links assets, triggers and sensors", async () => {
  const page = await open("/assets");
  await button(page, `Emit an event for ${uri}`).click();
  await submit(page, { Extra: '{"id": 12345678901234567890}' }, "Emit");
  await page.getByRole("link", { name: uri, exact: true }).click();
  await shows(row(page, "report"), '{"id":12345678901234567890}');
  await expectAccessible(page);

  const nodes = () =>
    page
      .locator("[data-node] b")
      .allInnerTexts()
      .then((labels) => labels.sort());
  await page.getByRole("tab", { name: "Graph" }).click();
  await page.locator("[data-node='dag:report'][data-state=success]").waitFor();
  expect(await nodes()).toEqual(["apart", "load", "mail", "other", "report", uri]);
  await expectAccessible(page);
  await page.getByPlaceholder("Only what is linked").click();
  await page.getByRole("option", { name: "mail" }).click();
  await eventually(async () => expect(await nodes()).toEqual(["load", "mail", "report", uri]));
  expect(
    await millrace.column(
      "select concat_ws(' ', upstream_dag_id, downstream_dag_id, kind, task_id) from millrace.dag_dependencies order by 1",
    ),
  ).toEqual(["load mail trigger start", "report mail sensor wait"]);
});

test("a token works until it is revoked, a worker drains, and the audit log has both", async () => {
  const page = await open("/tokens?create=true");
  await field(page, "Name").fill("deploys");
  await button(page, "Create").click();
  const token = await page.getByRole("dialog").locator("pre").innerText();
  const ask = () =>
    page.request.post("/graphql", {
      data: { query: "{ me { username } }" },
      headers: { authorization: `Bearer ${token}` },
    });
  expect((await ask()).status()).toBe(200);
  await submit(page, {}, "Done");
  expect(await page.content()).not.toContain(token);
  await button(page, "Revoke deploys of admin").click();
  await submit(page, {}, "Revoke");
  expect((await ask()).status()).toBe(401);
  await expectAccessible(page);

  await go(page, "Workers");
  await page.getByLabel("Include those that ended").check();
  await page.getByLabel(/^Drain worker/).click();
  await submit(page, {}, "Drain");
  await shows(row(page, "Worker"), "Stopped");
  await expectAccessible(page);

  await page.goto("/audit_log?door=console&user=admin&from=2020-01-01");
  await shows(page.locator("tbody"), /drain_worker[^]*revoke_token/);
  await expectAccessible(page);
  await page.getByLabel("To", { exact: true }).fill("2020-01-02");
  await shows(page.locator("main"), "Nothing matches");
});

test("the DAG list filters by the state of the last run", async () => {
  await millrace.rows("select millrace.mark_run('apart', millrace.trigger_dag('apart'), 'failed')");
  const page = await open("/dags?state=failed");
  await shows(page.locator("tbody"), "apart");
  await millrace.rows("select millrace.mark_run('apart', millrace.trigger_dag('apart'), 'success')");
  await shows(page.locator("main"), "Nothing matches");
});

test.each([".", ".."])("the run id %s, which no address can hold, is refused", async (runId) => {
  await expect(millrace.rows("select millrace.trigger_dag('apart', run_id => $1)", [runId])).rejects.toThrow(
    "can't be part of a URL",
  );
});

test("after five wrong passwords the login page says how long to wait, even for the right one", async () => {
  await addUser("forgetful");
  const page = await open("/login", { as: null, expectedErrors: /status of 429/ });
  for (let n = 0; n < 5; n++)
    await page.request.post("/auth/token", { data: { username: "forgetful", password: "wrong" } });
  await page.getByLabel("Username").fill("forgetful");
  await page.getByLabel("Password").fill(passwordOf("forgetful"));
  await button(page, "Log in").click();
  await shows(page.locator("form"), "Too many attempts. Try again in 15 minutes.");
});
