import { beforeAll, expect, test } from "vitest";
import { eventually } from "../../worker/test-support/installation.ts";
import { passwordOf } from "../../worker/test-support/two-teams.ts";
import { expectAccessible, shows, useConsole } from "../test-support/console.ts";

const { millrace, web, open, addUser } = useConsole();
const markup = `<img src=x onerror="alert(1)">`;
const runId = "a/b +c.日本.txt";

beforeAll(async () => {
  await millrace.define(`
    dag("alerts", { schedule: "30 9 * * MON-FRI", tags: ["ops"], owner: "sre", description: ${JSON.stringify(markup)} }, () => {
      task("send", () => { throw new Error(${JSON.stringify(markup)}); })();
    });
    dag("billing", { schedule: { hours: 6 } }, () => { empty("only"); });
    dag("closing", { schedule: "0 18 * * L5 30" }, () => { empty("only"); });
    for (let n = 10; n < 60; n++) dag("filler_" + n, { schedule: { 11: "0 8 * * MON", 12: "5 7 3 * *" }[n] }, () => { empty("only"); });`);
  millrace.write("broken.ts", `\n\nthrow new Error("no such table")`);
  await millrace.load();
  await millrace.rows(
    "select millrace.create_role('team'), millrace.grant_permission('team', 'read_dags', 'billing')",
  );
  await addUser("limited", "team");
});

async function logIn(page, username, password = passwordOf(username)) {
  await page.getByLabel("Username").fill(username);
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: "Log in" }).click();
}

const dagIds = (page) =>
  page.locator("tbody td a[href^='/dags/']:not([href*='/runs/'], [href$='/trigger'])").allInnerTexts();
const lists = (page, ids) => eventually(async () => expect(await dagIds(page)).toEqual(ids));

test("login leads to the page asked for, and so does the one after an expired session", async () => {
  const page = await open("/dags?search=bill", { as: null, expectedErrors: /status of 401/ });
  await logIn(page, "limited", "wrong");
  await shows(page.locator("form"), "The username or password is wrong.");
  await expectAccessible(page);
  await logIn(page, "limited");
  await lists(page, ["billing"]);

  await millrace.rows(
    "select millrace.revoke_token(token_id) from millrace.tokens where username = 'limited'",
  );
  await shows(page.locator("form"), "Your session has ended");
  await logIn(page, "limited");
  await page.waitForURL("/dags?search=bill");

  await page.getByRole("button", { name: "Account: limited" }).click();
  await page.getByRole("menuitem", { name: "Log out" }).click();
  await page.waitForURL(/\/login/);
  expect(await millrace.rows("select from millrace.tokens where username = 'limited'")).toEqual([]);
});

test("login stays on this site, and a user with one DAG is offered only what they may do", async () => {
  const page = await open("/login?next=//127.0.0.1:1/", { as: null });
  await logIn(page, "limited");
  await page.waitForURL("/");
  const links = page.getByRole("navigation").getByRole("link");
  await links.getByText("DAGs").click();
  await lists(page, ["billing"]);
  expect(await links.allInnerTexts()).toEqual([
    "Home",
    "DAGs",
    "Runs",
    "Task instances",
    "Approvals",
    "Assets",
    "Calendars",
  ]);
  expect(await page.getByLabel(/^(Trigger|Delete) /).count()).toBe(0);
  expect(await page.getByRole("switch").isDisabled()).toBe(true);
});

test("Home shows a failure as it happens, with a link to its log, and outlives its server", async () => {
  const page = await open("/", { colorScheme: "dark", expectedErrors: /Failed to load resource.*\/graphql/ });
  await shows(page.getByRole("region", { name: "Import errors" }), /broken\.ts:3\s+.*no such table/);
  await shows(page.getByRole("region", { name: "Health" }), /Schedulers\s+1 running\s+Workers\s+1 running/);

  await web.stop();
  await shows(page.locator("main"), /The server can’t be reached[^]*No run failed/);
  await millrace.rows("select millrace.trigger_dag('alerts', run_id => $1)", [runId]);
  await web.start();
  const failure = page.getByRole("region", { name: "Failed" }).getByRole("link");
  await shows(failure, markup);
  await page.getByText("The server can’t be reached").waitFor({ state: "hidden" });
  expect(await failure.getAttribute("href")).toBe(
    `/dags/alerts/runs/${encodeURIComponent(runId)}/tasks/send?try_number=1`,
  );
  await expectAccessible(page);
});

test("the DAG list pages, sorts and filters through the address", async () => {
  const page = await open("/dags");
  await page.getByLabel("Next page").click();
  await lists(page, ["filler_57", "filler_58", "filler_59"]);
  await page.getByLabel("Previous page").click();
  await page.getByLabel("Favourite billing").click();
  await page.getByRole("button", { name: "DAG", exact: true }).click();
  await eventually(async () => expect((await dagIds(page))[0]).toBe("filler_59"));
  await page.getByRole("button", { name: "Favourites" }).click();
  await page.waitForURL(/favourites=true/);
  await page.reload();
  await lists(page, ["billing"]);

  await page.getByPlaceholder("Tags").click();
  await page.getByRole("option", { name: "ops" }).click();
  await shows(page.locator("main"), "Nothing matches");
  await page.getByRole("button", { name: "Favourites" }).click();
  await lists(page, ["alerts"]);
  await shows(page.locator("tbody"), markup);
  await expectAccessible(page);
});

test("DAGs are paused and deleted from the list, and a refusal is shown", async () => {
  await millrace.run("filler_10");
  const page = await open("/dags?search=filler_10");
  const isPaused = () => millrace.value("select is_paused from millrace.dags where dag_id = 'filler_10'");
  await page.getByLabel("Select filler_10").check();
  await page.getByRole("button", { name: "Pause", exact: true }).click();
  await page.getByRole("switch", { checked: false }).press("Space");
  await eventually(async () => expect(await isPaused()).toBe(false));

  await page.getByLabel("Delete filler_10").click();
  await millrace.rows(
    "select millrace.create_user('spare', null, '{Admin}'), millrace.update_user('admin', roles => '{Viewer}')",
  );
  const confirm = page.getByRole("dialog").getByRole("button", { name: "Delete" });
  await confirm.click();
  await page.getByText("You may not do this").waitFor();
  await millrace.rows("select millrace.update_user('admin', roles => '{Admin}')");
  await confirm.click();
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  expect(await millrace.rows("select from millrace.dag_runs where dag_id = 'filler_10'")).toEqual([]);
});

test("language and time zone switch, and the palette finds pages and DAGs", async () => {
  const page = await open("/dags?search=l&state=active");
  await shows(
    page.locator("tbody"),
    /Weekdays at 09:30[^]*Every 6 hours[^]*18:00:30.*last Friday[^]*Mondays at 08:00[^]*day 3 at 07:05/,
  );
  await page.getByRole("button", { name: "Time zone" }).click();
  await page.getByRole("dialog").getByPlaceholder("UTC").fill("tokyo");
  await page.getByRole("option", { name: "Asia/Tokyo" }).click();
  await page.getByRole("button", { name: "Language" }).click();
  await page.getByRole("menuitem", { name: "日本語" }).click();
  await page.reload();
  await shows(page.locator("table"), /スケジュール[^]*平日 09:30[^]*6 時間ごと[^]*毎週月曜日 08:00/);
  expect(await page.locator("html").getAttribute("lang")).toBe("ja");
  expect(await page.locator("tbody tr").first().locator("time").last().getAttribute("title")).toMatch(
    "18:30:00 Asia/Tokyo",
  );

  await page.keyboard.press("ControlOrMeta+k");
  const search = page.getByRole("dialog").getByRole("textbox");
  await search.fill("BILL");
  await shows(page.getByRole("dialog"), "billing");
  await search.fill("ホーム");
  await search.press("Enter");
  await shows(page.locator("h1"), "ホーム");
});
