import fs from "node:fs";
import { DateTime } from "luxon";
import { beforeAll, expect, test } from "vitest";
import { eventually } from "../../../worker/test-support/installation.ts";
import { expectAccessible, shows, useConsole } from "../../test-support/console.ts";

const { millrace, open, addUser } = useConsole({ scheduler: false, worker: false });
const markup = `<img src=x onerror="alert(1)">`;
const button = (within, name) => within.getByRole("button", { name, exact: true });
const link = (within, name) => within.getByRole("link", { name, exact: true });
const region = (page, name) => page.getByRole("region", { name, exact: true });
const dialog = (page) => page.getByRole("dialog");

async function choose(page, label, option) {
  await dialog(page).getByRole("combobox", { name: label }).click();
  await page.getByRole("option", { name: option, exact: true }).click();
}

async function confirm(page, verb) {
  await button(dialog(page), verb).click();
  await dialog(page).waitFor({ state: "hidden" });
}

async function pick(page, row, item) {
  await row.getByRole("button", { name: /^More/ }).click();
  await page.getByRole("menuitem", { name: item, exact: true }).click();
}

// A session's cookie ends by the engine's clock, so that stays near the real one: on the 10th of next month.
const today = DateTime.utc().plus({ months: 1 }).set({ day: 10 }).startOf("day");
const { year } = today;
const month = today.toFormat("yyyy-MM");
const [lastWeekday, closingDay] = [0, 1, 2, 3]
  .map((days) => today.endOf("month").minus({ days }))
  .filter(({ weekday }) => weekday < 6)
  .map((day) => day.toISODate());

/** As the government publishes it. The bytes are Shift_JIS for its header, 元日 and 憲法記念日. */
const holidays = Buffer.concat(
  [
    ["", "8d9196af82cc8f6a93fa81458b7893fa8c8e93fa2c8d9196af82cc8f6a93fa81458b7893fa96bc8fcc"],
    [`${year}/1/1,`, "8cb393fa"],
    [`${year}/5/3,`, "8c9b96408b4c944f93fa"],
    [`${year + 1}/1/1,`, "8cb393fa"],
  ].flatMap(([day, name]) => [Buffer.from(day), Buffer.from(`${name}0d0a`, "hex")]),
);

beforeAll(async () => {
  await millrace.setClock(today.toISO());
  millrace.write(
    "month_end_close.ts",
    fs.readFileSync(new URL("../../../dags/month_end_close.ts", import.meta.url), "utf8"),
  );
  await millrace.define(`
    const nothing = () => {};
    dag("daily", { schedule: "0 6 * * *" }, () => { chain(task("extract", nothing)(), task("load", nothing)()); });
    dag("stuck", { maxActiveRuns: 1, late: { endBy: { seconds: 1 } } }, () => {
      const hog = task("hog", () => new Promise(() => setInterval(nothing, 1000)), { pool: "narrow", priorityWeight: 9 })();
      task("next", nothing)().after(hog);
      task("crowded", nothing, { pool: "narrow" })();
      task("lost", nothing, { pool: "nowhere" })();
      task("wide", nothing, { pool: "tiny", poolSlots: 3 })();
      task("far", nothing, { queue: "gpu" })();
      task("flaky", () => { throw new Error("no"); }, { retries: 1, retryDelay: { hours: 1 } })();
      task("paced", (n) => n, { rateLimit: { starts: 1, per: { hours: 2 } } }).map([1, 2]);
      timeDeltaSensor("later", { delta: { days: 1 } });
      externalTaskSensor("watch", { externalDagId: "daily", externalTaskId: "load" });
      approval("ask", { role: "Op", subject: ${JSON.stringify(markup)}, body: ${JSON.stringify(markup)} });
    });`);
  await millrace.rows("select millrace.set_pool('narrow', 1), millrace.set_pool('tiny', 2)");
  await Promise.all([
    millrace.startScheduler(),
    millrace.startWorker({ queues: ["default"] }),
    addUser("viewer", "Viewer"),
    addUser("operator", "Op"),
  ]);
});

test("the month is closed from the browser alone", async () => {
  const page = await open("/calendars", { timezoneId: "Asia/Tokyo" });
  const go = (name) => page.getByRole("navigation", { name: "Menu" }).getByRole("link", { name }).click();
  await button(page, "Import").click();
  await dialog(page).getByLabel("Calendar").fill("japan");
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "syukujitsu.csv", mimeType: "text/csv", buffer: holidays });
  await shows(region(page, "Preview"), /utf-8/i);
  expect(await button(dialog(page), "Import").isDisabled()).toBe(true);
  await choose(page, "Encoding", "Shift_JIS");
  await shows(
    region(page, "Preview"),
    RegExp(`3 days, from ${year}-01-01 to ${year + 1}-01-01[^]*05-03 ...\\s+憲法記念日`),
  );
  await expectAccessible(page);
  await confirm(page, "Import");
  await shows(
    page.locator("tbody"),
    RegExp(`japan\\s+Sat, Sun\\s+3\\s+${year + 1}-12-31\\s+month_end_close`),
  );

  // The company takes the month's last weekday off too.
  await link(page, "japan").click();
  await button(page, "Add a day").click();
  await dialog(page).getByLabel(/^Day/).fill(lastWeekday);
  await confirm(page, "Save");

  await go("Roles");
  await button(page, "New role").click();
  await dialog(page).getByLabel("Name").fill("Controller");
  await page.getByPlaceholder("DAG id").fill("month");
  await page.getByRole("option", { name: "month_end_close" }).click();
  await confirm(page, "Save");
  await go("Users");
  await button(page, "Edit operator").click();
  await choose(page, "Roles", "Controller");
  await dialog(page).getByRole("heading").click();
  await confirm(page, "Save");

  await page.goto("/dags/month_end_close?tab=plan");
  await shows(page.locator("main"), "18:00 on the month’s last business day (japan)");
  await page.getByRole("switch").press("Space");
  const next = page.getByRole("table", { name: "Upcoming runs" }).locator("tbody tr").first();
  await shows(next, `${closingDay} 18:00:00`);
  await pick(page, next, "Hold a task");
  await choose(page, "Task", "lock_ledger");
  await dialog(page).getByLabel("Reason").fill("Late invoices");
  await confirm(page, "Hold");
  await shows(next, "Held: lock_ledger");
  await expectAccessible(page);
  await pick(page, next, "Move this run");
  await dialog(page).getByLabel("Now").check();
  await confirm(page, "Move");

  await page.getByRole("tab", { name: "Grid" }).click();
  await page.getByTitle(/^reconcile_bank\s+Success/).waitFor();
  const cell = page.getByTitle(/^lock_ledger\s.*Held/);
  await cell.hover();
  await shows(
    page.getByRole("status", { name: "Why lock_ledger waits" }),
    "It is held by admin. “Late invoices”",
  );
  await cell.click();
  await shows(region(page, "Why it waits"), "It is held by admin.");
  await button(page, "Release").click();

  const inbox = await open("/approvals", { as: "operator" });
  await button(inbox, `Close ${month}`).click();
  await shows(dialog(inbox), "Profit before accruals is 33000000 yen.");
  await button(inbox, "Approve").click();
  await shows(dialog(inbox), "Fill this in");
  await expectAccessible(inbox);
  await inbox.getByLabel("Voucher number").fill("JV-0426");
  await inbox.getByLabel("Expenses to accrue").fill("-1");
  await button(inbox, "Approve").click();
  await inbox.locator("[aria-invalid=true]:focus").waitFor();
  await inbox.getByLabel("Expenses to accrue").fill("1200000");
  await confirm(inbox, "Approve");
  await inbox.getByRole("tab", { name: "Past decisions" }).click();
  await shows(inbox.locator("tbody"), /Close [^]*Approved\s+operator/);

  await link(page, `scheduled__${closingDay}T09:00:00+00:00`).click();
  await shows(page.locator("tbody tr", { has: link(page, "publish") }).first(), "Success");
  await link(page, "publish").click();
  await page.getByRole("tab", { name: "XComs" }).click();
  await shows(page.locator("main"), `${month} closed with a profit of 31,800,000 yen, signed by operator`);
});

test("a run is skipped, moved and restored, and a task is skipped in every run", async () => {
  const page = await open("/dags/daily?tab=plan");
  const rows = page.getByRole("table", { name: "Upcoming runs" }).locator("tbody tr");
  await pick(page, rows.first(), "Skip this run");
  await dialog(page).getByLabel("Reason").fill(markup);
  await confirm(page, "Skip this run");
  await shows(rows.first(), `admin · ${markup}`);
  await pick(page, rows.nth(1), "Move this run");
  await dialog(page).getByLabel("New start").fill(`${month}-01T06:00`);
  await button(dialog(page), "Move").click();
  await page.getByText("which is in the past").waitFor();
  await dialog(page).getByLabel("New start").fill(`${month}-11T07:30`);
  await confirm(page, "Move");
  await shows(rows.nth(1), /-11 07:30:00[^]*Moved\s+from \S+-11 06:00:00/);

  await button(page, "Skip a task").click();
  await choose(page, "Task", "extract");
  await dialog(page)
    .getByLabel(/^Success/)
    .check();
  await confirm(page, "Skip in advance");
  await shows(region(page, "Holds"), /extract\s+To be skipped · as a success\s+Every run/);
  await button(page, "Don’t skip").click();
  await shows(region(page, "Holds"), "No task is held");

  await button(page, "Plan further ahead").click();
  await dialog(page).getByLabel("Up to").fill(`${month}-28`);
  await confirm(page, "Plan");
  await rows.getByText(`${month}-28 06:00:00`).waitFor();

  await page.goto(`/dags/daily?tab=calendar&day=${month}-09`);
  await button(page, `${month}-10: Moved 1`).waitFor();
  await button(page, `${month}-09: Skipped 1`).waitFor();
  await pick(page, page.getByRole("tabpanel"), "Restore");
  await button(page, `${month}-09: Planned 1`).waitFor();
});

test("each kind of wait is worded in both languages, and only those who may are offered a remedy", async () => {
  await millrace.rows(`
    select millrace.trigger_dag('stuck', run_id => 'first'), millrace.trigger_dag('stuck', run_id => 'second'),
      millrace.hold_task('stuck', null, 'next')`);
  const reasons = {
    crowded: [
      "room in the pool narrow (1), taken by stuck › hog.",
      "プール narrow (上限 1) の空きを待っています。使用中: stuck › hog",
    ],
    lost: ["the pool nowhere, which doesn’t exist", "プール nowhere が存在しません"],
    wide: ["3 slots of the pool tiny, which has 2.", "3 個必要ですが、2 個しかありません"],
    far: ["No live worker serves its queue, gpu.", "キュー gpu を担当する"],
    flaky: [`makes try 2 at ${month}-10 01:`, "に試行 2 を行います"],
    "paced [1]": ["its rateLimit (1 start in 2 hours)", "rateLimit (2 時間あたり 1 回)"],
    later: [`checks again at ${month}-11`, "に再開または再確認します"],
    watch: [/load in the run \d.* of the DAG daily/, /DAG daily の実行 \d.* のタスク load を/],
    ask: ["the role Op to decide.", "ロール Op を持つユーザー"],
    next: ["It is held in every run. (1 more reason)", "すべての実行で保留されています。"],
  };
  const [page, japanese] = await Promise.all([
    open("/dags/stuck/runs/first", { as: "operator" }),
    open("/task_instances?dag_id=stuck", { as: "viewer", locale: "ja-JP", colorScheme: "dark" }),
  ]);
  for (const [taskId, [english, inJapanese]] of Object.entries(reasons)) {
    await shows(page.locator("td", { has: link(page, taskId) }), english);
    await shows(japanese.locator("tbody"), inJapanese);
  }
  await shows(japanese.locator("tbody"), "同時実行数が上限 (1) に達しています。実行中: first");
  await expectAccessible(japanese);
  await shows(region(page, "This run is late"), `It should have ended by ${month}-10`);

  await japanese.goto("/dags/stuck/runs/first/tasks/next");
  await shows(region(japanese, "待機の理由"), "上流のタスク hog (実行中) を待っています。");
  expect(await japanese.locator("main").getByRole("button", { name: /解除/ }).count()).toBe(0);

  await page.goto("/dags/stuck/runs/first?tab=graph");
  await page.getByRole("link", { name: /next Held/ }).focus();
  await link(page.getByRole("status", { name: "Why next waits" }), "hog").waitFor();
  await page.keyboard.press("Enter");
  await button(page, "Release in this run").click();
  await eventually(async () => expect(await region(page, "Why it waits").innerText()).not.toMatch("held"));
  expect(
    await millrace.column("select action from millrace.holds where dag_id = 'stuck' order by 1"),
  ).toEqual(["hold", "pass"]);

  await page.goto("/dags/stuck/runs/first/tasks/ask");
  await page.getByRole("link", { name: "Approvals 1 waiting for you" }).waitFor();
  await page.getByLabel("Comment").fill("Not today");
  await button(page, "Reject").click();
  await shows(region(page, markup), /Rejected\s+By\s+operator[^]*Not today/);
  await expectAccessible(page);

  await link(page, "Home").click();
  await shows(region(page, "Late"), /stuck\s*Not ended in time[^]*first · Still late/);
});

test("a pool gets a rate, and a calendar a weekend and a worked day", async () => {
  const page = await open("/pools?edit=tiny");
  await page.getByLabel("Starts").fill("100");
  await page.getByLabel("Period").fill("5");
  await confirm(page, "Save");
  await shows(page.locator("tbody"), "100 starts in 5 minutes");
  expect(await millrace.value("select rate_period::text from millrace.pools where name = 'tiny'")).toBe(
    "00:05:00",
  );

  await page.goto("/calendars?create=true");
  await dialog(page).getByLabel("Name").fill("gulf");
  await dialog(page).getByLabel("Sun").uncheck();
  await dialog(page).getByLabel("Fri").check();
  await confirm(page, "Save");
  await millrace.rows("select millrace.set_calendar_day('gulf', '2030-05-04', 'Stocktaking', true)");
  await page.goto("/calendars?name=gulf&year=2030");
  await shows(page.locator("main"), /Fri, Sat[^]*2030-05-04 Sat\s+Stocktaking\s+Business day/);
  await expectAccessible(page);
  await button(page, "Remove 2030-05-04").click();
  await confirm(page, "Remove");
  expect(await millrace.value("select millrace.is_business_day('gulf', '2030-05-04')")).toBe(false);
});
