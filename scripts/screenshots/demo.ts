import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startLocalCluster } from "../../db/client/cluster/index.ts";
import { connect, createPool } from "../../db/client/connect.ts";
import { migrate } from "../../db/client/migrator/migrate.ts";
import { startWebserver } from "../../web/api/server.ts";
import { startWorker } from "../../worker/executor/worker.ts";
import { loadOnce } from "../../worker/loader/loader.ts";
import { createLogger } from "../../worker/processes/log.ts";
import { startScheduler } from "../../worker/scheduler/scheduler.ts";

export interface Demo {
  origin: string;
  login: { username: string; password: string };
  /** The latest failed run of invoice_export, whose task `upload` failed. */
  failedRunId: string;
  /** The latest run of orders_etl, which has a group and a mapped task. */
  runId: string;
}

const read = (file: string): string => fs.readFileSync(path.join(import.meta.dirname, file), "utf8");

function writeDags(folder: string): void {
  const start = new Date(Date.now() - 21 * 86_400_000).toISOString().slice(0, 10);
  fs.mkdirSync(folder);
  fs.writeFileSync(path.join(folder, "company.ts"), read("dags/company.ts").replace("2000-01-01", start));
  fs.writeFileSync(path.join(folder, "month_end_close.ts"), read("../../dags/month_end_close.ts"));
  fs.writeFileSync(
    path.join(folder, "ad_spend.ts"),
    `import { dag } from "millrace";\n\ndag("ad_spend", { schedule: "0 25 * * *" }, () => {});\n`,
  );
}

/** A throw-away installation with three weeks of history. It adds to `stops` what must be called, last first, to remove it. */
export async function startDemo(consoleFolder: string, stops: (() => unknown)[]): Promise<Demo> {
  const projectFolder = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "millrace-demo-")));
  stops.push(() => fs.rmSync(projectFolder, { recursive: true }));
  const cluster = await startLocalCluster(projectFolder, { serverSettings: { fsync: "off" } });
  stops.push(() => cluster.stop());
  const { url } = cluster;
  await migrate(url);
  const [db, pool] = [connect(url, "demo"), createPool(url, "demo")];
  stops.push(() => Promise.all([db.destroy(), pool.end()]));

  const homeFolder = path.join(projectFolder, ".millrace");
  const settings = {
    url,
    projectFolder,
    homeFolder,
    leaseSeconds: 60,
    loadTimeoutSeconds: 60,
    pauseNewDags: false,
    log: createLogger("error"),
  };
  const web = await startWebserver({ ...settings, host: "127.0.0.1", port: 0, consoleFolder });
  stops.push(() => web.stop());
  const { baseUrl } = web;
  const dagsFolder = path.join(projectFolder, "dags");
  writeDags(dagsFolder);
  const { errors } = await loadOnce({ ...settings, db, dagsFolder });
  if (errors.length !== 1) throw new Error(`Only ad_spend.ts should fail to load: ${JSON.stringify(errors)}`);
  const scheduler = await startScheduler({ ...settings, baseUrl });
  stops.push(() => scheduler.stop());
  const worker = await startWorker({ ...settings, baseUrl, slots: 8 });
  stops.push(() => worker.stop(0));

  async function until(condition: string): Promise<void> {
    const deadline = Date.now() + 120_000;
    while (!(await pool.query(`select where ${condition}`)).rowCount) {
      if (Date.now() > deadline) throw new Error(`The demo never got to: ${condition}`);
      await sleep(200);
    }
  }

  async function latestRun(dagId: string, state: string): Promise<string> {
    const text =
      "select run_id from millrace.dag_runs where (dag_id, state) = ($1, $2) order by logical_date desc";
    return (await pool.query<{ run_id: string }>(text, [dagId, state])).rows[0]?.run_id ?? "";
  }

  const login = { username: "admin", password: randomUUID() };
  await pool.query("select millrace.create_user($1, $2, '{Admin}')", [login.username, login.password]);
  await pool.query(`
    select millrace.pause_dag('legacy_ftp_import'), millrace.set_pool('warehouse', 4, 'Queries on the warehouse'),
      millrace.set_variable('report_recipients', 'finance@example.com'), millrace.create_user('on-call', null, '{Op}')`);
  await until(`(select count(distinct dag_id) from millrace.dag_runs) >= 6
    and not exists (select from millrace.dags where next_run_at < now() and not is_paused)
    and not exists (select from millrace.dag_runs where end_date is null)`);
  await pool.query(read("history.sql"));
  await pool.query(
    "select millrace.trigger_dag(id) from unnest('{churn_model,supplier_prices,legacy_ftp_import}'::text[]) id",
  );
  await until("exists (select from millrace.sla_misses)");
  await pool.query(read("controls.sql"));
  await until("exists (select from millrace.approvals) and exists (select from millrace.late_runs)");
  await pool.query(read("plan.sql"));
  return {
    origin: baseUrl,
    login,
    failedRunId: await latestRun("invoice_export", "failed"),
    runId: await latestRun("orders_etl", "success"),
  };
}
