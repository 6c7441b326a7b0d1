import fs from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { eventually } from "../../../worker/test-support/installation.ts";
import { passwordOf } from "../../../worker/test-support/two-teams.ts";
import { expectAccessible, shows, useConsole } from "../../test-support/console.ts";

const { millrace, open, addUser } = useConsole();
const markup = `<img src=x onerror="alert(1)">`;
const oddRun = "a/b +c.日本%2F.txt";
const taskPath = ({ dagId, runId }, taskId) =>
  `/dags/${dagId}/runs/${encodeURIComponent(runId)}/tasks/${taskId}`;
const button = (within, name) => within.getByRole("button", { name, exact: true });
const allow = (name) => fs.writeFileSync(millrace.path(name), "");
const runs = {};

beforeAll(async () => {
  await millrace.define(`
    const isAllowed = (name) => fs.existsSync(${JSON.stringify(millrace.path())} + "/" + name);
    dag("nightly", {}, () => {
      const copy = task("copy", async () => {
        if (!isAllowed("copy")) {
          for (let n = 1; n <= 5000; n++) console.log("\\x1b[32mok\\x1b[0m row " + n + (n % 7 ? "" : " wide".repeat(60)));
          throw new Error(${JSON.stringify(markup)});
        }
        console.log("started again");
        while (!isAllowed("go on")) await new Promise((resolve) => setTimeout(resolve, 20));
        console.log("went on");
      }, { docMd: "**Copies** rows", onFailure: () => console.log("paged the team") })();
      bash("publish", { command: "echo {{ run_id }}" }).after(copy);
    });
    dag("files", {}, () => {
      const read = task("read", (name) => { if (name !== "a" && !isAllowed(name)) throw new Error("no " + name); return name; });
      empty("done").after(read.map(["a", "b", "c"]));
    });
    dag("batch", {}, () => { chain(task("work", () => { if (!isAllowed("work")) fail("not yet"); })(), empty("after")); });
    dag("report", { params: {
      customer: param({ type: "string", title: "Customer", description: ${JSON.stringify(markup)} }),
      region: param({ default: "east", enum: ["east", "west"] }),
      limit: param({ default: 10, type: "integer", maximum: 100 }),
      at: param({ default: "2024-01-01T00:00:00Z", type: "string", format: "date-time" }),
      ids: param({ default: [], type: "array", items: { type: "integer" } }),
      dry: false,
    } }, () => {
      task("send", async () => { while (!isAllowed("send")) await new Promise((resolve) => setTimeout(resolve, 20)); })();
    });`);
  await millrace.rows(
    "select millrace.create_role('team'), millrace.grant_permission('team', 'read_dags', 'files')",
  );
  await addUser("limited", "team");
  for (const dagId of ["files", "batch", "batch", "batch"]) runs[dagId] = await millrace.run(dagId);
  await millrace.rows("select millrace.trigger_dag('nightly', run_id => $1)", [oddRun]);
  await millrace.ended((runs.nightly = { dagId: "nightly", runId: oddRun }));
});

async function isInView(page, row) {
  const log = page.getByRole("region", { name: "Log", exact: true });
  await eventually(async () => {
    const [inner, outer] = [await row.boundingBox(), await log.boundingBox()];
    expect(inner.y).toBeGreaterThanOrEqual(outer.y);
    expect(inner.y + inner.height).toBeLessThanOrEqual(outer.y + outer.height);
  });
}

test("a user with one DAG sees its tasks alone, and is offered no action", async () => {
  const page = await open("/task_instances", { as: "limited" });
  await shows(page.locator("tbody"), "read [2]");
  expect(await page.locator("tbody").innerText()).not.toMatch(/nightly|batch/);
  expect(await page.locator("tbody").locator("button, input").count()).toBe(0);
  await page.getByRole("link", { name: "read [1]" }).click();
  await shows(page.getByRole("region", { name: "Log", exact: true }), "Error: no b");
  expect(await page.getByRole("button", { name: /Rerun|Clear|More actions/ }).count()).toBe(0);
  await page.goto(taskPath(runs.nightly, "copy"));
  await shows(page.locator("main"), "There is no such task instance");
  await page.goto("/dags/files/trigger");
  await shows(page.locator("main"), "You may not trigger this DAG");
});

test("from Home, one click reaches the failing line and one more reruns it, with a live log", async () => {
  const page = await open("/", { colorScheme: "dark" });
  await page
    .getByRole("region", { name: "Failed" })
    .getByRole("link", { name: /nightly/ })
    .click();
  await shows(page.getByRole("region", { name: "Error" }), markup);
  const failing = page.locator("[data-failing]");
  await shows(failing, `Error: ${markup}`);
  await isInView(page, failing);
  await expectAccessible(page);

  allow("copy");
  await button(page, "Rerun").click();
  const log = page.getByRole("region", { name: "Log", exact: true });
  await shows(log, "started again");
  allow("go on");
  await shows(log, "went on");
  await shows(page.locator("main"), /copy\s+Success/);
  expect(await page.getByRole("region", { name: "Error" }).count()).toBe(0);
  expect(await millrace.ended(runs.nightly)).toBe("success");
});

test("an earlier try's log is linked to, searched and downloaded whole, beside the task's other tabs", async () => {
  const page = await open(`${taskPath(runs.nightly, "copy")}?try_number=1&line=2500`);
  const current = page.locator("[data-index][aria-current]");
  await shows(current, /ok row 2500$/);
  await isInView(page, current);
  expect(await current.getByText("ok").getAttribute("style")).toMatch("color");

  await page.getByLabel("Search the log").fill("OK ROW 499");
  await shows(page.locator("main"), /1 of 11\n/);
  await page.keyboard.press("Enter");
  await shows(current, "ok row 4990");
  await isInView(page, current);
  await page.getByLabel("Link to line 4991", { exact: true }).click();
  await page.waitForURL(/line=4991/);

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Download the log").click(),
  ]);
  const stored = await millrace.log(runs.nightly, "copy");
  expect(fs.readFileSync(await download.path(), "utf8")).toBe(
    stored.map((line) => `${line.replace("\x1b[32mok\x1b[0m", "ok")}\n`).join(""),
  );

  await millrace.rows("select millrace.set_xcom('nightly', $1, 'copy', 'id', '[12345678901234567890]')", [
    oddRun,
  ]);
  const tab = (name) => page.getByRole("tab", { name }).click();
  for (const [name, text] of [
    ["XComs", "12345678901234567890"],
    ["Docs", "Copies rows"],
    ["Callbacks", "paged the team"],
    ["Details", "Downstream"],
  ]) {
    await tab(name);
    if (name === "Callbacks") await page.getByRole("tabpanel").getByRole("button").click();
    await shows(page.getByRole("tabpanel"), text);
  }
  await page.getByRole("link", { name: "publish" }).click();
  await shows(page.locator("h1"), "publish");
  await tab("Rendered fields");
  await shows(page.getByRole("tabpanel"), `echo '${oddRun}'`);
  await page.getByLabel("More actions").click();
  await page.getByRole("menuitem", { name: "Add a note" }).click();
  await page.getByRole("textbox", { name: "Note" }).fill(markup);
  await button(page, "Save").click();
  await shows(page.getByRole("note"), markup);
  await page.getByLabel("More actions").click();
  await page.getByRole("menuitem", { name: "Mark as skipped" }).click();
  await page.getByLabel("Upstream tasks too").check();
  await shows(page.getByRole("dialog"), "touches 2 task instances");
  await button(page, "Mark as skipped").click();
  await millrace.reaches(runs.nightly, { copy: "skipped", publish: "skipped" });
});

test("clearing previews what it touches, and a mapped task reruns only its failed items", async () => {
  const page = await open(`${taskPath(runs.files, "read")}/mapped/1`);
  const dialog = page.getByRole("dialog");
  await button(page, "Clear").click();
  await shows(dialog, /touches 2 task instances[^]*done/);
  await dialog.getByLabel("Downstream tasks too").uncheck();
  await shows(dialog, /touches 1 task instance\s+read \[1\]\s+Failed/);
  await expectAccessible(page);
  allow("b");
  await button(dialog, "Clear").click();
  await shows(page.locator("main"), /read \[1\]\s+Success/);

  await page.getByRole("link", { name: "read", exact: true }).click();
  await shows(page.locator("tbody"), /read \[2\]\s+no c\s+Failed/);
  allow("c");
  await button(page, "Rerun").click();
  await millrace.reaches(runs.files, { done: "success" });
  expect(await millrace.byTask(runs.files, "try_number")).toMatchObject({
    "read[0]": 1,
    "read[1]": 2,
    "read[2]": 2,
  });
});

test("bulk actions take the selected rows or all that match, and report what was refused", async () => {
  const page = await open("/task_instances?dag_id=batch&state=failed");
  const dialog = page.getByRole("dialog");
  await page.locator("tbody input").first().check();
  await button(page, "Mark as skipped").click();
  await shows(dialog, "Mark 1 task instance as skipped?");
  await button(dialog, "Mark as skipped").click();
  await eventually(async () => expect(await page.locator("tbody tr").count()).toBe(2));

  await page.locator("tbody input").first().check();
  await page.getByLabel("All that match").check();
  await expectAccessible(page);
  await button(page, "Clear").click();
  await shows(dialog, "This touches 4 task instances");
  allow("work");
  await button(dialog, "Clear").click();
  const states =
    "select array_agg(state order by run_number) from millrace.task_instances where task_id = 'after'";
  await eventually(async () =>
    expect(await millrace.value(states)).toEqual(["success", "success", "skipped"]),
  );

  await page.goto("/dag_runs?dag_id=batch&state=success");
  await eventually(async () => expect(await page.locator("tbody tr").count()).toBe(3));
  await page.getByLabel("Select all on this page").check();
  await expectAccessible(page);
  await button(page, "Delete").click();
  await shows(dialog, "Delete 3 runs?");
  await millrace.rows("select millrace.delete_run('batch', $1)", [runs.batch.runId]);
  await button(dialog, "Delete").click();
  await shows(dialog, /2 of 3 done\s+1 could not be done/);
  expect(await millrace.rows("select from millrace.dag_runs where dag_id = 'batch'")).toEqual([]);
});

test("after login, the form triggers a run that goes green, and that input can be run again", async () => {
  const page = await open("/dags/report/trigger", {
    as: null,
    timezoneId: "Asia/Tokyo",
    expectedErrors: /status of 401/,
  });
  await page.getByLabel("Username").fill("admin");
  await page.getByLabel("Password").fill(passwordOf("admin"));
  await button(page, "Log in").click();
  const json = page.getByRole("textbox", { name: "Input as JSON" });
  const field = (name) => page.getByRole("textbox", { name });
  const isRefused = (name, text) =>
    eventually(async () => {
      const [focused, described] = await field(name).evaluate((input) => [
        input === document.activeElement,
        input
          .getAttribute("aria-describedby")
          .split(/ +/)
          .map((id) => document.getElementById(id).textContent),
      ]);
      expect([focused, described.join()]).toEqual([true, expect.stringContaining(text)]);
    });
  await button(page, "Trigger").click();
  await isRefused("Customer", "Fill this in");
  await shows(page.locator("form"), markup);

  await json.fill(`{"customer": "Aoi", "extra": 1`);
  await shows(page.locator("form"), "This is not valid JSON");
  await json.fill(`{"customer": "Aoi", "extra": 1}`);
  expect(await field("Customer").inputValue()).toBe("Aoi");
  await page.getByRole("combobox", { name: "region" }).click();
  await page.getByRole("option", { name: "west" }).click();
  await page.getByLabel("at", { exact: true }).fill("2024-03-01T09:30");
  await page.getByRole("combobox", { name: "ids" }).pressSequentially("7\n\n8");
  await page.getByRole("switch").press("Space");
  await field("limit").fill("101");
  await button(page, "Trigger").click();
  await isRefused("limit", "This must be at most 100");
  await expectAccessible(page);
  await field("limit").fill("４２");
  const conf = {
    customer: "Aoi",
    extra: 1,
    region: "west",
    at: "2024-03-01T09:30:00+09:00",
    ids: [7, 8],
    dry: true,
    limit: 42,
  };
  expect(JSON.parse(await json.inputValue())).toEqual(conf);

  await button(page, "Advanced").click();
  await page.getByLabel("Logical date").fill("2024-03-02T09:00");
  await field("Run id").fill("scheduled__mine");
  await button(page, "Trigger").click();
  await isRefused("Run id", "begins like those that Millrace makes");
  await field("Run id").fill(oddRun);
  await button(page, "Trigger").click();
  const badge = page.locator("h1 + *");
  await shows(badge, "Running");
  allow("send");
  await shows(badge, "Success");
  expect(
    await millrace.rows("select run_id, conf, logical_date from millrace.dag_runs where dag_id = 'report'"),
  ).toEqual([{ run_id: oddRun, conf, logical_date: new Date("2024-03-02T00:00Z") }]);

  await page.getByLabel(`More actions for ${oddRun}`).click();
  await page.getByRole("menuitem", { name: "Run again with this input" }).click();
  expect(JSON.parse(await json.inputValue())).toEqual(conf);

  fs.rmSync(millrace.path("send"));
  await button(page, "Trigger").click();
  await button(page, "Cancel run").click();
  await shows(page.getByRole("dialog"), /touches 1 task instance\s+send\s+Running/);
  await button(page, "Stop the run").click();
  await shows(badge, "Failed");
});
