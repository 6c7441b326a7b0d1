import { expect, test } from "vitest";
import { eventually, useInstallation } from "../test-support/installation.ts";

const millrace = useInstallation({ scheduler: false, worker: false });
/** A worker vacuums after this many claims. */
const claimsPerVacuum = 10_000;

async function runTasks(count: number) {
  const runs = await Promise.all(Array.from({ length: count / 500 }, () => millrace.trigger("wide")));
  for (const run of runs) expect(await millrace.ended(run)).toBe("success");
}

test("under load, runs go on past an open transaction, health names it, and claims are cheap again after it", async () => {
  await millrace.define(`
    dag("cleared", {}, () => { task("t", () => 1)(); });
    dag("wide", {}, () => { task("t", () => undefined).map(Array(500).fill(0)); });`);
  await millrace.startWorker({ slots: 64 });
  const cleared = await millrace.run("cleared");
  const probe = await millrace.session();
  await probe.query(
    "set enable_seqscan = off; set enable_bitmapscan = off; set millrace.health_transaction_count = 10",
  );
  /** What it costs to count the slots in use, as each claim of a limit does. */
  async function pagesRead(): Promise<number> {
    const { rows } = await probe.query(
      "explain (analyze, buffers, format json) select lane from millrace_engine.attempts where token > 0",
    );
    const { Plan } = rows[0]["QUERY PLAN"][0];
    return Plan["Shared Hit Blocks"] + Plan["Shared Read Blocks"];
  }

  const psql = await millrace.session();
  await psql.query("begin");
  const { rows } = await psql.query(
    "select pg_backend_pid() as pid from millrace.clear_tasks('cleared', $1)",
    [cleared.runId],
  );
  await runTasks(claimsPerVacuum / 2);
  const named = await probe.query("select subject from millrace.health where problem = 'old_transaction'");
  expect(named.rows).toEqual([{ subject: `pid ${rows[0].pid}` }]);
  await pagesRead();
  const whileOpen = await pagesRead();

  await psql.query("commit");
  await runTasks(claimsPerVacuum / 2);
  expect(await millrace.ended(cleared)).toBe("success");
  await eventually(async () => expect(await pagesRead()).toBeLessThan(whileOpen / 2));
});
