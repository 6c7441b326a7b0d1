// Copies the shop's orders from MySQL to PostgreSQL, checks them, and sums them up by day.
// It needs `npm install mysql2 @slack/web-api`, and the connections shop, warehouse and slack_api_default.
import { chain, dag } from "millrace";
import { slackNotifier } from "millrace/slack";
import { genericTransfer, sqlColumnCheck, sqlExecuteQuery, sqlTableCheck } from "millrace/sql";

const tellSlack = slackNotifier({ channel: "#data" });

dag(
  "warehouse",
  {
    description: "Copies orders from MySQL to PostgreSQL, checks them, and sums them up",
    tags: ["example"],
    pausedOnCreation: true,
    maxActiveRuns: 1,
    onSuccess: tellSlack,
    defaults: { onFailure: tellSlack },
  },
  () => {
    const create = sqlExecuteQuery("create_tables", {
      connId: "warehouse",
      sql: "scripts/warehouse_tables.sql",
    });

    // Until all the new rows are in, readers see the old ones.
    const copy = genericTransfer("copy_orders", {
      sourceConnId: "shop",
      sql: "select id, customer, amount, placed_at from orders",
      destinationConnId: "warehouse",
      destinationTable: "orders",
      preoperator: "delete from orders",
    });

    const columns = sqlColumnCheck("check_columns", {
      connId: "warehouse",
      table: "orders",
      columnMapping: {
        id: { uniqueCheck: { equalTo: 0 } },
        customer: { nullCheck: { equalTo: 0 } },
        amount: { min: { geqTo: 0 } },
      },
    });

    const count = sqlTableCheck("check_count", {
      connId: "warehouse",
      table: "orders",
      checks: {
        has_every_row: { checkStatement: "count(*) > 0 and count(*) = {{ ti.xcom_pull('copy_orders') }}" },
      },
    });

    const summarise = sqlExecuteQuery("summarise", {
      connId: "warehouse",
      asObjects: true,
      sql: `
      delete from daily_sales;
      insert into daily_sales select placed_at::date, count(*), sum(amount), {{ run_id }} from orders group by 1;
      select count(*) as days, sum(orders) as orders, sum(revenue) as revenue from daily_sales`,
    });

    chain(create, copy, [columns, count], summarise);
  },
);
