import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadDags, type TestDags } from "millrace/testing";
import { afterAll, beforeAll, expect, test } from "vitest";

let dags: TestDags;
beforeAll(async () => {
  dags = await loadDags(import.meta.dirname);
});
afterAll(() => dags.close());

test("every example loads, and only five have a schedule", async () => {
  expect(dags.importErrors).toEqual([]);
  expect(dags.dagIds).toEqual([
    "backup",
    "hello_pool",
    "month_end_close",
    "partner_feed",
    "regional_sales",
    "start_instance",
    "taskflow",
    "tutorial",
    "warehouse",
    "welcome",
  ]);
  const scheduled = await dags.query(
    "select dag_id, schedule from millrace.dags where schedule is not null order by 1",
  );
  expect(scheduled.map(Object.values)).toEqual([
    ["backup", "0 9 1 * *"],
    ["hello_pool", "0 16 * * *"],
    ["month_end_close", expect.stringContaining("japan")],
    ["tutorial", "@daily"],
    ["welcome", "@once"],
  ]);
});

test("every example has a description and the tag example", async () => {
  const lacking =
    "select dag_id from millrace.dags where (description <> '' and 'example' = any (tags)) is not true";
  expect(await dags.query(lacking)).toEqual([]);
});

test("welcome says what to try next", async () => {
  expect((await dags.run("welcome")).results.next_steps).toMatch(/^Welcome to Millrace.*trigger tutorial/);
});

test("tutorial echoes its dates and its param five times", async () => {
  const run = await dags.run("tutorial", { logicalDate: "2021-02-27" });
  expect(run.states).toEqual({ print_date: "success", sleep: "success", templated: "success" });
  expect(run.logs.templated).toEqual(
    Array(5).fill(["2021-02-27", "2021-03-06", "Parameter I passed in"]).flat(),
  );
  const tries = await dags.query("select max_tries from millrace.task_instances order by task_id");
  expect(tries.map((row) => row.max_tries)).toEqual([2, 4, 2]);
});

test("taskflow doubles the length of its text", async () => {
  expect((await dags.run("taskflow")).results).toEqual({ text: "Hello, Millrace", length: 15, double: 30 });
});

test("the middle tasks of hello_pool take turns in the pool of pools.json", async () => {
  const { hello_pool } = JSON.parse(readFileSync(join(import.meta.dirname, "pools.json"), "utf8"));
  await dags.query("select millrace.set_pool('hello_pool', $1)", [hello_pool.slots]);
  expect((await dags.run("hello_pool")).state).toBe("success");
  const [first, second] = await dags.query<{ start_date: Date; end_date: Date }>(
    "select start_date, end_date from millrace.task_instances where pool = 'hello_pool' order by start_date",
  );
  expect(+second!.start_date).toBeGreaterThanOrEqual(+first!.end_date);
});

test("regional_sales reports on the regions in its conf", async () => {
  const run = await dags.run("regional_sales", {
    logicalDate: "2021-02-27",
    conf: { regions: ["north", "a b"] },
  });
  expect(run.logs.report).toEqual(["north: 6250", "a b: 3750", "2021-02-27: 10,000 EUR"]);
  expect(run.results).toMatchObject({ "export[0]": "north.csv", "export[3]": "a b.json" });
});

test("regional_sales refuses an empty list, and doesn't retry an unknown region", async () => {
  await expect(dags.run("regional_sales", { conf: { regions: [] } })).rejects.toThrow("minItems");
  expect(await dags.run("regional_sales", { conf: { regions: ["east", "atlantis"] } })).toMatchObject({
    state: "failed",
    states: { "region.add_tax[0]": "success", "region.add_tax[1]": "upstream_failed" },
    tries: { "region.extract[1]": 1 },
  });
});

test("partner_feed waits for the evening only in office hours, and converts only old feeds", async () => {
  const variables = { partner_feed_path: join(import.meta.dirname, "pools.*") };
  const byDay = await dags.run("partner_feed", { variables, logicalDate: "2020-06-01 12:00" });
  const byNight = await dags.run("partner_feed", { variables, logicalDate: "2021-06-01 23:00" });
  expect(byDay.states).toMatchObject({ evening: "success", now: "skipped", convert_old_format: "success" });
  expect(byNight.states).toMatchObject({ evening: "skipped", now: "success", load: "success" });
  expect(byNight.states).not.toHaveProperty("convert_old_format");
});

test("partner_feed is skipped when no file comes", async () => {
  const run = await dags.run("partner_feed", {
    variables: { partner_feed_path: join(import.meta.dirname, "*.csv") },
  });
  expect(run).toMatchObject({ state: "success", states: { arrived: "skipped", load: "skipped" } });
});
