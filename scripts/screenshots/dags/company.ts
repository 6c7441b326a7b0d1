// A small company's pipelines. demo.ts moves the start date to three weeks ago.
import { asset, bash, chain, dag, fail, group, param, type Task, task, timeDeltaSensor } from "millrace";

const history = { startDate: "2000-01-01", catchup: true, maxActiveRuns: 4 } as const;
const orders = asset("s3://warehouse/orders");

function step(id: string, work: () => void = () => undefined): Task<void> {
  return task(id, () => {
    console.log(`Starting ${id}`);
    for (let batch = 1; batch <= 12; batch++)
      console.log(`\x1b[32mok\x1b[0m batch ${batch} of 12, ${batch * 1873} rows`);
    work();
  })();
}

const daysSince = (date: { toMillis(): number }): number =>
  Math.floor((Date.now() - date.toMillis()) / 86_400_000);

dag(
  "orders_etl",
  {
    ...history,
    schedule: "0 2 * * *",
    owner: "data-platform",
    tags: ["warehouse", "critical"],
    description: "Loads the day's orders into the warehouse",
    docMd: "## Orders\n\nCopies **each region's** orders, checks them, and publishes `warehouse.orders`.",
    params: {
      regions: param({ default: ["emea", "apac", "americas"], type: "array", items: { type: "string" } }),
      full_refresh: false,
    },
  },
  ({ context }) => {
    const regions = task("list_regions", () => context().params.regions)();
    const extracted = task("extract", (region: string) => ({ region, rows: region.length * 4211 })).map(
      regions,
    );
    const checks = group("quality", () =>
      chain(step("deduplicate"), [step("check_totals"), step("check_currencies")]),
    );
    chain(
      extracted,
      checks,
      step("load"),
      bash("publish", { command: "echo published {{ ds }}", outlets: [orders] }),
    );
  },
);

dag(
  "revenue_dashboard",
  { schedule: orders, owner: "analytics", tags: ["reporting"], description: "Rebuilds the revenue tables" },
  () => {
    chain(step("aggregate"), step("refresh_cache"));
  },
);

dag(
  "invoice_export",
  {
    ...history,
    schedule: "30 6 * * *",
    timezone: "Asia/Tokyo",
    owner: "finance",
    tags: ["billing", "critical"],
    description: "Sends invoices to the accounting system",
  },
  ({ context }) => {
    const upload = step("upload", () => {
      if ([1, 2, 9].includes(daysSince(context().logicalDate)))
        throw new Error("503 Service Unavailable from ledger.example.com/v2/invoices");
    });
    chain(step("collect"), step("render_pdfs"), upload, step("notify"));
  },
);

dag(
  "crm_sync",
  {
    ...history,
    schedule: { hours: 12 },
    owner: "growth",
    tags: ["crm"],
    description: "Keeps contacts in step with the CRM",
  },
  ({ context }) => {
    chain(
      step("fetch_changes"),
      step("merge_contacts", () => {
        if ([1, 5].includes(daysSince(context().logicalDate)) && context().logicalDate.hour === 0)
          fail('duplicate key value violates unique constraint "contacts_email_key"');
      }),
    );
  },
);

dag(
  "database_backup",
  {
    ...history,
    schedule: "@daily",
    owner: "data-platform",
    tags: ["ops"],
    description: "Dumps and verifies the main database",
  },
  () => {
    chain(step("dump"), step("verify"));
  },
);

dag(
  "weekly_kpis",
  {
    ...history,
    schedule: "0 8 * * MON",
    timezone: "Europe/Berlin",
    owner: "analytics",
    tags: ["reporting"],
    description: "Mails last week's figures",
  },
  () => {
    chain(step("query"), step("send_mail"));
  },
);

dag(
  "churn_model",
  {
    owner: "data-science",
    tags: ["ml"],
    late: { endBy: { seconds: 1 } },
    description: "Trains and scores the churn model",
  },
  () => {
    chain(
      step("build_features"),
      bash("train", { command: "while echo training; do sleep 2; done", sla: { seconds: 1 } }),
      step("score"),
    );
  },
);

dag(
  "supplier_prices",
  {
    schedule: "0 9 * * MON-FRI",
    owner: "purchasing",
    tags: ["warehouse"],
    description: "Imports the suppliers' price lists",
  },
  () => {
    chain(timeDeltaSensor("wait_for_files", { delta: { days: 7 } }), step("import"));
  },
);

dag(
  "legacy_ftp_import",
  { schedule: "*/15 * * * *", owner: "data-platform", description: "Replaced by supplier_prices" },
  () => {
    step("download");
  },
);
