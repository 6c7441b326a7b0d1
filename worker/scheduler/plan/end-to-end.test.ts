import { expect, test } from "vitest";
import { eventually, useInstallation } from "../../test-support/installation.ts";

const site = useInstallation();

const results = (dagId: string) =>
  site.column(
    `select x.value from millrace.xcoms x join millrace.dag_runs r using (dag_id, run_id)
     where dag_id = $1 and key = 'return_value' and r.state = 'success' order by r.logical_date`,
    [dagId],
  );

test("two schedulers and two workers keep to one run at a time, oldest first, through a clear", async () => {
  await Promise.all([site.startScheduler(), site.startWorker()]);
  await site.define(`
    const options = { schedule: "@daily", startDate: "2021-01-01", endDate: "2021-04-30", catchup: true };
    dag("history", { ...options, maxActiveRuns: 1 }, () => { task("day", () => context().ds)(); });`);
  await site.trigger("history");
  await eventually(async () => expect((await results("history")).length).toBeGreaterThan(0));
  await site.rows("select millrace.clear_tasks('history', 'scheduled__2021-01-01T00:00:00+00:00')");
  await eventually(async () => expect(await results("history")).toHaveLength(121));

  const tries = await site.rows(`
    select t.try_number, r.logical_date, t.start_date < lag(t.end_date) over (order by t.start_date) as overlaps
    from millrace.task_tries t join millrace.dag_runs r using (dag_id, run_id)
    where dag_id = 'history' order by t.start_date`);
  expect(tries).toHaveLength(122);
  expect(tries.filter((one) => one.overlaps)).toEqual([]);
  const order = tries.filter((one) => one.try_number === 1).map((one) => Number(one.logical_date));
  expect(order).toEqual(order.toSorted((a, b) => a - b));
});

test("a consumer reads what its producer attached to the event", async () => {
  await site.define(`
    const orders = asset("s3://sales/注文.csv");
    dag("producer", { schedule: "@once" }, () => {
      task("write", () => context().setOutletExtra(orders, { rows: 3 }), { outlets: [orders] })();
    });
    dag("consumer", { schedule: orders }, () => {
      task("read", async () => (await context().triggeringAssetEvents()).map(({ uri, extra }) => [uri, extra]))();
    });`);
  await eventually(async () =>
    expect(await results("consumer")).toEqual([[["s3://sales/注文.csv", { rows: 3 }]]]),
  );
});

test.each(["new Date()", "new Date().toISOString()", "new Date(Date.now() - 86_400_000)"])(
  "the start date %s is an import error",
  async (startDate) => {
    site.write(
      "moving.ts",
      `import { dag, empty } from "millrace";
    dag("moving", { schedule: "@daily", startDate: ${startDate} }, () => { empty("only"); });`,
    );
    await site.load();
    expect(await site.column("select message from millrace.import_errors")).toEqual([
      expect.stringContaining("startDate"),
    ]);
  },
);
