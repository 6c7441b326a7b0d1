import { join } from "node:path";
import { loadDags } from "millrace/testing";
import { afterAll, expect, test } from "vitest";
import { startSlack } from "../worker/operators/slack/test-support/stand-in.ts";
import { startMariadb, startPostgres } from "../worker/operators/sql/test-support/servers.ts";

const shop = await startMariadb();
const warehouse = await startPostgres();
const slack = await startSlack();
const dags = await loadDags(join(import.meta.dirname, "warehouse.ts"));
afterAll(() => Promise.all([dags.close(), slack.close()]));

const connections = { shop: shop.connection, warehouse: warehouse.connection, ...slack.connections };

test("warehouse copies a million orders, sums them up, and tells Slack", async () => {
  await shop.rows(`create table orders select seq as id, concat('customer ', seq % 5000) as customer,
    cast(seq % 10000 / 100 as decimal(12, 2)) as amount, timestamp '2021-01-01 00:00:00' + interval seq second as placed_at
    from seq_1_to_1000000`);
  const run = await dags.run("warehouse", { connections });
  expect(run.errors).toEqual({});
  expect(run.results).toEqual({
    copy_orders: 1_000_000,
    summarise: [{ days: 12, orders: 1_000_000, revenue: "49995000.00" }],
  });
  expect(await warehouse.column("select distinct run_id from daily_sales")).toEqual([run.runId]);
  expect(slack.messages).toHaveLength(1);
  expect(JSON.stringify(slack.messages.pop())).toContain("succeeded");
});

test("an order with no customer stops the summary, and tells Slack why", async () => {
  await shop.rows("truncate orders; insert into orders values (1, null, 5, now())");
  const run = await dags.run("warehouse", { connections });
  expect(run.states).toMatchObject({
    check_columns: "failed",
    check_count: "success",
    summarise: "upstream_failed",
  });
  expect(slack.messages).toHaveLength(1);
  expect(JSON.stringify(slack.messages.pop())).toContain("nullCheck of customer is 1");
});
