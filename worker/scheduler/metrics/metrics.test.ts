import { createSocket } from "node:dgram";
import { once } from "node:events";
import { afterAll, beforeAll, expect, test } from "vitest";
import { useWebserver } from "../../../web/test-support/webserver.ts";
import { eventually } from "../../test-support/installation.ts";
import { statsdLines } from "./statsd.ts";
import { tallyMetrics } from "./tally.ts";

const { millrace, web } = useWebserver({ scheduler: false, worker: false });
const listener = createSocket("udp4").bind(0, "127.0.0.1");
await once(listener, "listening");
const statsd = { host: "127.0.0.1", port: listener.address().port };
const heard: string[] = [];
listener.on("message", (packet) => heard.push(...packet.toString().split("\n")));
afterAll(() => void listener.close());

const tokens: Record<string, string> = {};
const scrape = (user: string) =>
  fetch(`${web.origin}/metrics`, { headers: { authorization: `Bearer ${tokens[user]}` } });
const linesFor = async (user: string) => (await (await scrape(user)).text()).split("\n");

/** As three schedulers would. Gives what StatsD got. */
async function tally() {
  heard.length = 0;
  await millrace.advanceClock("20 seconds");
  await Promise.all([1, 2, 3].map(() => tallyMetrics(millrace.db, { statsd })));
  await new Promise((resolve) => listener.send("end", statsd.port, statsd.host, resolve));
  await eventually(() => expect(heard).toContain("end"));
  return [...heard];
}

beforeAll(async () => {
  await millrace.startWorker({ leaseSeconds: 3600 });
  await millrace.define(`
    dag("mine", {}, () => { bash("good", { command: "true" }); task('b"a|d', () => fail("no"))(); });
    dag("hidden", {}, () => task("hidden_task", () => 1, { pool: "hidden_pool" })());`);
  await millrace.rows(`
    select millrace.set_pool('hidden_pool', 0), millrace.create_role('few');
    select millrace.grant_permission('few', 'read_dags', 'mine');
    select millrace.create_user('limited', null, '{few}'), millrace.create_user('viewer', null, '{Viewer}')`);
  for (const user of ["limited", "viewer"])
    tokens[user] = await millrace.value("select millrace.create_token('t', null, $1)", [user]);
});

test("StatsD hears of each event once, under Airflow's names, and of a gauge that has gone back to zero", async () => {
  await millrace.run("mine");
  const waiting = await millrace.trigger("hidden");
  await millrace.reaches(waiting, { hidden_task: "queued" });
  const first = await tally();
  expect(first.filter((line) => line.endsWith("|c")).sort()).toEqual(
    [
      ...["ti.start:2", "ti.start.mine.good:1", "ti.start.mine.b_a_d:1", "scheduler_heartbeat:1"],
      ...["ti.finish:2", "ti.finish.mine.good.success:1", "ti.finish.mine.b_a_d.failed:1"],
      ...["ti_successes:1", "operator_successes:1", "operator_successes_bash:1"],
      ...["ti_failures:1", "operator_failures:1", "operator_failures_task:1"],
    ]
      .map((line) => `airflow.${line}|c`)
      .sort(),
  );
  const ms = await millrace.value(
    "select extract(epoch from end_date - start_date)::float8 * 1000 from millrace.dag_runs where dag_id = 'mine'",
  );
  const gauges = [
    "ti.queued.default.hidden.hidden_task:1",
    "pool.queued_slots.hidden_pool:1",
    "dagbag_size:2",
    "executor.open_slots:4",
  ];
  expect(first).toEqual(
    expect.arrayContaining([
      `airflow.dagrun.duration.failed.mine:${Math.round(ms)}|ms`,
      ...gauges.map((line) => `airflow.${line}|g`),
    ]),
  );

  await millrace.value("select millrace.set_pool('hidden_pool', 1)");
  await millrace.ended(waiting);
  const second = await tally();
  expect(second).toEqual(
    expect.arrayContaining(["airflow.ti.finish:1|c", "airflow.ti.queued.default.hidden.hidden_task:0|g"]),
  );
  expect(second.filter((line) => /mine|ti_failures/.test(line))).toEqual([]);
});

test("counters count a cleared task again, and don't fall when runs are deleted", async () => {
  const runId = await millrace.value("select run_id from millrace.dag_runs where dag_id = 'mine'");
  await millrace.value("select millrace.clear_tasks('mine', $1)", [runId]);
  await millrace.ended({ dagId: "mine", runId });
  await tally();
  await millrace.value("select millrace.delete_run('mine', $1)", [runId]);
  await tally();
  expect(await linesFor("viewer")).toEqual(
    expect.arrayContaining([
      "# TYPE airflow_ti_finish_total counter",
      'airflow_ti_finish_total{state="failed",dag_id="mine",task_id="b\\"a|d"} 2',
      'airflow_dagrun_duration_failed_seconds_count{dag_id="mine"} 2',
      'airflow_ti_successes_total{dag_id="hidden"} 1',
      'airflow_pool_open_slots{pool_name="hidden_pool"} 1',
    ]),
  );
});

test("/metrics needs a token, and shows a one-DAG user that DAG alone", async () => {
  expect([(await fetch(`${web.origin}/metrics`)).status, (await scrape("nobody")).status]).toEqual([
    401, 401,
  ]);
  const samples = (await linesFor("limited")).filter((line) => line.startsWith("airflow"));
  expect(samples).toContain('airflow_ti_failures_total{dag_id="mine"} 2');
  expect(samples.filter((line) => !line.includes('dag_id="mine"'))).toEqual([]);
});

test("with tags a metric has one name, and a sampled timer says its rate", () => {
  const timer = {
    name: "t",
    kind: "timer" as const,
    dotted_names: [],
    labels: { dag_id: "a,b" },
    count: 4,
    samples: [1.5],
  };
  expect(statsdLines([timer], "p", "datadog")).toEqual(["p.t:1500|ms|@0.250000|#dag_id:a_b"]);
});
