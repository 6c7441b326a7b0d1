// Each DAG stops in one state until test-support/checks.ts lets it go on. A dump stores this code, so only add to it.
import { setTimeout as sleep } from "node:timers/promises";
import { approval, asset, bash, businessDays, context, dag, defer, param, task } from "millrace";

const aDay = { days: 1 };
const ledger = asset("s3://books/ledger.csv");
const rates = asset("s3://books/rates.csv");

async function outlastWorker(): Promise<void> {
  console.log(`try ${context().tryNumber}`);
  if (context().tryNumber === 1) await sleep(86_400_000);
}

dag("ended", { tags: ["books"] }, () => {
  const secret = task("fetch_token", () => context().variable("api_token"))();
  const rows = task("count", () => ({ z: 1, a: ["水車", 0.1, null], "tab\t": "back\\slash\n" }), {
    outlets: [ledger],
  })();
  bash("announce", { command: "echo '請求書 for {{ var.value.region }}'" }).after(rows);
  task("refuse", () => Promise.reject(new Error("The bank is closed")))().after(rows);
  task("use_token", (token: string) => token.length, { pool: "warehouse" })(secret);
});

dag("running", {}, () => {
  const first = task("first", () => 20)();
  const add = async (number: number): Promise<number> => (await outlastWorker(), number + 1);
  task("last", (number: number) => number * 2)(task("repeatable", add, { lostWorkerRetries: 1 })(first));
});

dag("running_once", {}, () => {
  task("unrepeatable", outlastWorker)();
});

dag("queued", { maxActiveRuns: 1 }, () => {
  const token = task("fetch_token", () => context().variable("api_token"))();
  const open = async (fetched: string): Promise<unknown> => {
    const { password, extra } = await context().connection("warehouse");
    // Reversed, or they would be masked.
    return [fetched, password, extra.private_key].map((secret) => [...String(secret)].reverse().join(""));
  };
  task("open_secrets", open, { pool: "closed" })(token);
});

dag("deferred", {}, () => {
  task("wait", () => context().resume?.state ?? defer({ delay: aDay, state: { job: 7 } }))();
});

dag("retrying", {}, () => {
  const flaky = (): number => {
    if (context().tryNumber === 1) throw new Error("Not yet");
    return context().tryNumber;
  };
  task("flaky", flaky, { retries: 1, retryDelay: aDay })();
});

dag("held", {}, () => {
  task("publish", () => "published")();
});

dag("approving", {}, () => {
  const decision = approval("sign_off", {
    role: "Finance",
    form: { amount: param({ default: 1200, type: "integer" }) },
    deadline: aDay,
  });
  task("pay", (amount: number, by: string | null) => `${amount} by ${by}`)(
    decision.get("answers").get("amount"),
    decision.get("decidedBy"),
  );
});

dag("mapped", {}, () => {
  const square = async (number: number): Promise<number> => {
    if (number === 2) await outlastWorker();
    return number * number;
  };
  const squares = task("square", square, { lostWorkerRetries: 1, maxActiveTisPerDag: 1 }).map(
    task("list", () => [1, 2, 3, 4])(),
  );
  task("sum", (all: number[]) => all.reduce((total, each) => total + each))(squares);
});

dag("backfilled", { schedule: "@daily", startDate: "2999-01-01" }, () => {
  task("load", () => context().runId, { pool: "closed" })();
});

dag(
  "planned",
  { schedule: businessDays("office", "0 9 * * *"), startDate: "2090-01-01", catchup: true },
  () => {
    task("post", () => "posted")();
  },
);

dag("on_assets", { schedule: [ledger, rates] }, () => {
  task("read", async () => (await context().triggeringAssetEvents()).map(({ uri }) => uri).sort())();
});

dag("calling_back", { onSuccess: ({ runId }) => console.log(`${runId} is done`) }, () => {
  task("work", () => "worked", { pool: "last" })();
});
