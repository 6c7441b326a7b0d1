import { readFileSync, writeFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { JAPANESE_LIST } from "../../db/client/calendars/test-support/japanese-list.ts";
import { eventually, useInstallation } from "../test-support/installation.ts";
import { millraceIn } from "./test-support/millrace.ts";

const site = useInstallation();
const { run, ok, fails, json } = millraceIn(site);

beforeAll(() =>
  site.define(`
    const pair = () => chain(empty("a"), empty("b"));
    const yearly = { schedule: "0 0 1 1 *", timezone: "Asia/Tokyo", startDate: "2090-01-01", logicalDate: "firing" };
    dag("held", {}, pair);
    for (const id of ["planned", "skipping"]) dag(id, yearly, pair);
    dag("asking", {}, () => {
      approval("pay", { role: "Admin", subject: "Pay \\x1b[2Jnow?", form: { amount: param({ type: "integer" }) } });
      approval("ship", { role: "Admin" });
    });
    dag("overdue", { late: { endBy: { minutes: 1 } } }, () => { approval("wait", { role: "Admin" }); });
  `),
);

describe.concurrent("the controls", () => {
  test("a task is held in every run, says so, and is released in one", async () => {
    await ok("tasks hold held b --all-runs --reason 'prices are off'");
    const started = await site.trigger("held");
    await site.reaches(started, { a: "success" });
    const [why, deps, holds] = await Promise.all([
      ok(`tasks why-waiting held b ${started.runId}`),
      ok(`tasks failed-deps held b ${started.runId}`),
      json("tasks holds held"),
    ]);
    expect(why).toMatch(/^held +\|.*prices are off/m);
    expect(deps).toMatch(/^Task instance dependencies not met:\nheld: .*prices are off/);
    expect(holds).toMatchObject([{ task_id: "b", run_id: null, action: "hold" }]);
    await ok(`tasks release held b ${started.runId}`);
    expect(await site.ended(started)).toBe("success");
    expect(await ok(`tasks failed-deps held b ${started.runId}`)).toBe(
      "Task instance dependencies are all met.\n",
    );
  });

  test("a task is skipped in a planned run that is named by its date", async () => {
    const runId = await eventually(async () => {
      const [first] = await site.column(
        "select run_id from millrace.upcoming_runs where dag_id = 'skipping' order by run_at",
      );
      expect(first).toBeDefined();
      return first;
    });
    await ok("tasks skip skipping a 2090/1/1 --outcome success");
    expect(
      await site.rows("select run_id, action, outcome from millrace.holds where dag_id = 'skipping'"),
    ).toEqual([{ run_id: runId, action: "skip", outcome: "success" }]);
  });

  test("planned runs are listed as far as asked, skipped, moved and restored", async () => {
    expect(await json("dags upcoming planned --until 2109-06-01")).toHaveLength(20);
    await ok("dags skip-run planned 2090-01-01 --reason audit");
    expect(await ok("dags move-run planned 2091-01-01 '2092-06-01 09:00'")).toContain(
      "2092-06-01T00:00:00+00:00",
    );
    const [table, next] = await Promise.all([
      ok("dags upcoming planned --limit 3"),
      ok("dags next-execution planned -n 2"),
    ]);
    expect(table).toMatch(/skipped.*audit\n.*planned.*\n.*moved/);
    expect(next).toBe("2091-12-31T15:00:00+00:00\n2090-12-31T15:00:00+00:00\n");
    await ok("dags restore-run planned 2090-01-01");
    expect(
      await site.column(
        "select state from millrace.upcoming_runs where dag_id = 'planned' and state <> 'planned'",
      ),
    ).toEqual(["moved"]);
  });

  test("requests are listed, shown, approved with answers and rejected, once", async () => {
    const asking = await site.trigger("asking");
    await site.reaches(asking, { pay: "deferred", ship: "deferred" });
    const [list, [shown]] = await Promise.all([
      ok("approvals list asking --mine"),
      json(`approvals show asking pay ${asking.runId}`),
    ]);
    expect(list).toContain("Pay \\u001b[2Jnow?");
    expect(shown).toMatchObject({ state: "pending", form: [{ name: "amount" }] });
    await ok(
      `approvals approve asking pay ${asking.runId} --answers '{"amount": 5}' --try-number ${shown.try_number}`,
    );
    await ok(`approvals reject asking ship ${asking.runId} --comment 'not yet'`);
    const [again, decided] = await Promise.all([
      fails(`approvals approve asking ship ${asking.runId}`),
      json("approvals list asking --all"),
    ]);
    expect(again).toContain("rejected");
    expect(Object.fromEntries(decided.map((request) => [request.task_id, request]))).toMatchObject({
      pay: { state: "approved", answers: { amount: 5 } },
      ship: { state: "rejected", comment: "not yet" },
    });
  });

  test("a calendar is imported, edited, exported and imported again, and a bad file changes nothing", async () => {
    const days = (name) =>
      site.rows(
        "select day::text, name, is_business_day from millrace.calendar_days where calendar = $1 order by 1",
        [name],
      );
    writeFileSync(site.path("japan.csv"), JAPANESE_LIST);
    expect(await ok("calendars import japan japan.csv --encoding shift_jis")).toBe(
      "Imported 3 days into japan. It covers from 2027-01-01 until 2027-12-31.\n",
    );
    const [undecoded, badRow] = await Promise.all([
      fails("calendars import japan japan.csv --replace"),
      fails("calendars import japan - --replace", 1, { input: "2027-05-05,a\n2027-02-30,b" }),
      ok("calendars add-day japan '6 Feb 2027' '=1+1' --business-day"),
      ok("calendars remove-day japan 2027/1/11"),
      ok("calendars set japan --weekend Fri,6 --covers-until none"),
    ]);
    expect(undecoded).toMatch(/not valid utf-8.*--encoding/);
    expect(badRow).toContain("Nothing was imported from stdin. Line 2: There is no day '2027-02-30'");

    const [list, shown] = await Promise.all([
      ok("calendars list"),
      run("calendars show japan -o json", { env: { TZ: "Asia/Tokyo" } }),
      ok("calendars export japan out.csv"),
    ]);
    expect(list).toMatch(/^japan +\| fri,sat +\| 2 +\| 2027-01-01 \| +\|/m);
    expect(JSON.parse(shown.stdout)).toEqual([
      { day: "2027-01-01", name: "元日", is_business_day: false },
      { day: "2027-02-06", name: "=1+1", is_business_day: true },
      { day: "2027-02-11", name: "建国記念の日", is_business_day: false },
    ]);
    expect(readFileSync(site.path("out.csv"), "utf8")).toContain("\r\n2027-02-06,'=1+1,true\r\n");
    await ok("calendars import copy out.csv");
    expect(await days("copy")).toEqual(await days("japan"));
    await ok("calendars delete copy -y");
    expect(await site.column("select name from millrace.calendars")).toEqual(["japan"]);
  });

  test("a pool's rate is set, listed, exported, lifted and imported again", async () => {
    const rate = () =>
      site.value("select rate_starts || ' ' || rate_period from millrace.pools where name = 'api'");
    await site.rows("select millrace.set_pool('api', 4)");
    await ok("pools set-rate api 100 minute");
    const [list] = await Promise.all([ok("pools list"), ok("pools export pools.json")]);
    expect(list).toMatch(/^api .*\| 100 +\| 00:01:00$/m);
    await ok("pools set-rate api --remove");
    expect(await rate()).toBeNull();
    await ok("pools import pools.json");
    expect(await rate()).toBe("100 00:01:00");
  });

  test.each([
    ["tasks skip held a", 2, "either a run or --all-runs"],
    ["tasks release held a --all-runs", 1, "not held"],
    ["dags skip-run planned 2090-05-05", 1, "no run, made or planned"],
    ["calendars add-day japan 01/02/2027", 2, "could be 2027-02-01 or 2027-01-02"],
    ["pools set-rate api 5", 2, "and a period"],
  ])("`%s` is refused", async (line, code, message) => {
    expect(await fails(line, code)).toContain(message);
  });
});

// Last and alone, since it moves the clock.
test("a run's list shows when it should end and that it is late", async () => {
  const first = await site.trigger("overdue");
  await site.reaches(first, { wait: "deferred" });
  await site.rows("select millrace.approve('overdue', $1, 'wait')", [first.runId]);
  await site.ended(first);
  const second = await site.trigger("overdue");
  await site.reaches(second, { wait: "deferred" });
  await site.advanceClock("2 minutes");
  await eventually(async () => expect(await site.rows("select from millrace.late_runs")).toHaveLength(1));
  const [runs, late] = await Promise.all([ok("dags list-runs overdue"), json("dags list-late")]);
  expect(runs).toMatch(/expected_end +\| late\n.*\n.*running.*\+00:00 \| not_ended\n/);
  expect(late).toMatchObject([{ run_id: second.runId, kind: "not_ended" }]);
});
