import { beforeAll, expect, test } from "vitest";
import { eventually } from "../../../worker/test-support/installation.ts";
import { expectAccessible, shows, useConsole } from "../../test-support/console.ts";

const { millrace, open, addUser } = useConsole();
const markup = `<img src=x onerror="alert(1)">`;
const runId = "a/b +c.日本%2F.txt";
const runPath = `/dags/orders/runs/${encodeURIComponent(runId)}`;
const docMd = `\n    # About\n\n    **Bold** ${markup} ![plan](https://example.com/plan.png) [trap](javascript:alert(1))\n`;

const source = (lastTask) => `
  dag("orders", {
    schedule: "@yearly", startDate: "2020-01-01", docMd: ${JSON.stringify(docMd)},
    onFailure: () => console.log("paging someone"),
  }, () => {
    const last = empty("${lastTask}");
    const checks = group("checks", () => { empty("totals"); empty("dates"); });
    const score = task("score", (n) => { if (n === 2 && context().conf.bad) throw new Error(context().conf.bad); },
      { retries: 1, retryDelay: { milliseconds: 1 }, docYaml: "gpu: 2" }).map([1, 2, 3]);
    chain(checks, score, label("when scored"), last);
  });
  dag("wide", {}, () => { chain(...Array.from({ length: 300 }, (_, n) => empty("step_" + n))); });
  dag("yearly", { schedule: "@yearly", startDate: "2020-01-01", pausedOnCreation: true }, () => { empty("only"); });`;

const hasEnded = (id) =>
  eventually(async () =>
    expect(
      await millrace.value("select end_date from millrace.dag_runs where run_id = $1", [id]),
    ).toBeTruthy(),
  );

beforeAll(async () => {
  await millrace.define(source("old_end"), "dags.ts");
  await millrace.rows("select millrace.trigger_dag('orders', $1, $2, '2024-03-10 20:00Z')", [
    { bad: markup },
    runId,
  ]);
  await millrace.define(source("new_end"), "dags.ts");
  await millrace.rows(`
    select millrace.trigger_dag('orders', '{}', 'good', '2024-03-11 03:00Z'), millrace.trigger_dag('wide', '{}', 'long'),
      millrace.create_role('team'), millrace.grant_permission('team', 'read_dags', 'yearly')`);
  await Promise.all([hasEnded(runId), hasEnded("good"), hasEnded("long"), addUser("limited", "team")]);
  await millrace.rows("select millrace.set_note(dag_id => 'orders', run_id => $1, note => $2)", [
    runId,
    markup,
  ]);
});

const tab = (page, name) => page.getByRole("tab", { name }).click();
const panel = (page) => page.getByRole("tabpanel");
const textsOf = async (elements) =>
  (await elements.allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
const lists = (elements, texts) => eventually(async () => expect(await textsOf(elements)).toEqual(texts));

test("the grid has tasks in running order, folds groups, and leads to the item that failed", async () => {
  const page = await open("/dags/orders");
  const names = page.getByRole("rowheader");
  await lists(names, ["checks 2", "totals", "dates", "score [ ]", "new_end", "old_end removed"]);
  await expectAccessible(page);
  await page.getByRole("button", { name: "checks" }).click();
  await page.waitForURL(/except=checks/);
  await lists(names, ["checks 2", "score [ ]", "new_end", "old_end removed"]);

  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowRight");
  const cell = page.locator(":focus");
  expect(await cell.getAttribute("title")).toBe(`score\nFailed 1, Success 2\n${runId}`);
  expect(await cell.getAttribute("href")).toBe(`${runPath}/tasks/score/mapped/1`);

  await page.getByRole("link", { name: /^checks\s+Success 2\s+good/ }).click();
  await lists(page.locator("tbody a"), ["checks.dates", "checks.totals"]);
});

test("a grid wider than the window keeps each cell under its run, by key and by scrolling", async () => {
  await millrace.define(`dag("often", { maxActiveRuns: 50 }, () => { empty("only"); });`);
  await millrace.rows(`select millrace.trigger_dag('often', run_id => 'r' || n,
    logical_date => timestamptz '2020-01-01Z' + n * interval '1 day') from generate_series(1, 50) n`);
  const page = await open("/dags/often", { viewport: { width: 600, height: 900 } });
  const linkTo = (end: string) => page.getByRole("grid").locator(`a[href$="${end}"]`);
  const middleOf = (end: string) =>
    linkTo(end)
      .boundingBox()
      .then((box) => box.x + box.width / 2);
  const isUnderItsRun = async (run: string) =>
    expect(await middleOf(`/${run}/tasks/only`)).toBeCloseTo(await middleOf(`/${run}`), 0);

  await isUnderItsRun("r50");
  expect(await linkTo("/r1/tasks/only").count()).toBe(0);
  await linkTo("/r50/tasks/only").focus();
  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowRight");
  expect(await page.locator(":focus").getAttribute("href")).toMatch("/r1/tasks/only");
  await isUnderItsRun("r2");
  await page.getByRole("grid").evaluate((grid) => (grid.scrollLeft = 700));
  for (const run of ["r35", "r1"]) await isUnderItsRun(run);
});

test("a large grid and graph hold only what is in sight, reach the rest, and follow changes", async () => {
  const page = await open("/dags/wide");
  await page.getByRole("link", { name: /^long/ }).first().focus();
  expect(await page.getByRole("rowheader").count()).toBeLessThan(60);
  await page.keyboard.press("Control+End");
  await page.locator(":focus[title^='step_299']").waitFor();
  await millrace.rows("select millrace.mark_task('wide', 'long', 'step_299', 'failed')");
  await page.locator(":focus[data-state=failed]").waitFor();

  await tab(page, "Graph");
  await page.getByRole("link", { name: "Failed step_299" }).waitFor();
  expect(await page.locator("[data-node]").count()).toBeLessThan(60);
  await page.getByRole("combobox", { name: "Find in the graph" }).fill("step_150");
  await page.getByRole("option", { name: "step_150" }).click();
  await page.getByRole("link", { name: "Success step_150" }).waitFor();
});

test("an old run shows its failure, tries, conf and callbacks, and the graph and code that it ran", async () => {
  const page = await open(runPath);
  await shows(page.locator("main"), `1 task failed\n\nscore [1]${markup}`);
  await shows(page.getByRole("note"), markup);
  await expectAccessible(page);

  await tab(page, "Graph");
  await lists(page.locator("[data-node] b"), ["checks", "totals", "dates", "score", "old_end"]);
  await shows(panel(page), /3 items[^]*when scored/);
  await expectAccessible(page);
  await page.getByRole("button", { name: "checks" }).click();
  await lists(page.locator("[data-node] b"), ["checks", "score", "old_end"]);

  await tab(page, "Gantt");
  const secondTry = page.getByRole("link", { name: "score [1] · Try 2 · Failed" });
  expect(await secondTry.getAttribute("href")).toBe(`${runPath}/tasks/score/mapped/1?try_number=2`);
  await expectAccessible(page);

  await tab(page, "Details");
  await page.getByRole("button", { name: "On failure" }).click();
  await shows(panel(page), /"bad": "<img[^]*paging someone/);
  await expectAccessible(page);

  await tab(page, "Code");
  await shows(panel(page), `empty("old_end")`);
  await page.getByRole("link", { name: "The DAG is now at 2" }).click();
  await lists(page.locator("[data-sign='-'], [data-sign='+']"), [
    `- const last = empty("old_end");`,
    `+ const last = empty("new_end");`,
  ]);
  await expectAccessible(page);
});

test("docs stay text, and durations and the calendar follow the language and the zone", async () => {
  const page = await open("/dags/orders?tab=docs", {
    locale: "ja-JP",
    timezoneId: "Asia/Calcutta",
    colorScheme: "dark",
  });
  await shows(panel(page), `Bold ${markup} 画像: plan trap`);
  await shows(panel(page), /タスク score\s+gpu: 2/);
  await lists(panel(page).locator("h3, strong, img, a"), ["About", "Bold", "画像: plan"]);
  await expectAccessible(page);

  await tab(page, "所要時間");
  await shows(panel(page), /2 件 · 中央値[^]*2 件 · 中央値/);
  await expectAccessible(page);

  await page.goto("/dags/orders?tab=calendar&from=2024-01-01");
  await page.getByRole("button", { name: "2024-03-11: 失敗 1, 成功 1" }).click();
  await lists(panel(page).getByRole("link"), ["01:30:00", "08:30:00"]);
  await expectAccessible(page);
  const next = await millrace.value("select next_logical_date from millrace.dags where dag_id = 'orders'");
  await page.goto(`/dags/orders?tab=calendar&day=${next.toISOString().slice(0, 10)}`);
  await page.getByRole("button", { name: "予定 1", pressed: true }).waitFor();
});

test("a backfill is previewed, started, paused and cancelled, and another runs to its end", async () => {
  const page = await open("/dags/yearly?tab=backfills");
  const press = (name) => page.getByRole("button", { name, exact: true }).last().click();
  async function preview(from) {
    await page.getByLabel("From", { exact: true }).fill(from);
    await page.getByLabel("To", { exact: true }).fill("2023-01-01");
    await press("Preview");
  }
  await press("New backfill");
  await preview("01/02/2021");
  const refusal = page.getByRole("alert").filter({ hasText: "could have the day or the month first" });
  await refusal.getByRole("button").click();
  expect(await page.getByRole("button", { name: "Start backfill" }).isDisabled()).toBe(true);
  await preview("2021-01-01");
  await shows(page.getByRole("dialog"), "3 of 3 intervals will run");
  await expectAccessible(page);
  await press("Start backfill");
  const rows = page.locator("tbody");
  await press("Pause");
  await shows(rows, /Paused\s+0 of 3/);
  await press("Cancel backfill");
  await page.getByRole("dialog").getByRole("button", { name: "Cancel backfill" }).click();
  await shows(rows, "Cancelled");

  await millrace.rows(
    "select millrace.unpause_dag('yearly'), millrace.backfill('yearly', '2021-01-01', '2022-01-01')",
  );
  await shows(rows, /Completed\s+2 of 2/);
  await rows.getByRole("link").first().click();
  await shows(panel(page), /2022-01-01[^]*2021-01-01[^]*/);
  await expectAccessible(page);
});

test("a reader of one DAG gets no actions, and nothing of another, even through the summaries", async () => {
  const page = await open("/dags/yearly?tab=backfills", {
    as: "limited",
    viewport: { width: 390, height: 800 },
  });
  await shows(panel(page), /backfill|Completed/);
  expect(
    await page
      .locator("main")
      .getByText(/New backfill|^Trigger$/)
      .count(),
  ).toBe(0);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(390);
  await page.goto(runPath);
  await shows(page.locator("main"), "There is no such run");

  const query = `{
    taskStates(dagId: "orders", runIds: ["good"]) { taskIds }
    taskEdgeList(dagId: "orders", dagVersion: 1)
    runsPerDay(dagId: "orders", from: "2024-01-01", to: "2025-01-01") { count }
  }`;
  const headers = { origin: new URL(page.url()).origin };
  const answer = await page.request.post("/graphql", { data: { query }, headers });
  expect(await answer.json()).toEqual({ data: { taskStates: [], taskEdgeList: [], runsPerDay: [] } });
});
