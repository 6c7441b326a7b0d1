import { afterAll, beforeEach, expect, test } from "vitest";
import { loadFiles } from "../cloud/test-support/dags.ts";
import { newPrivateKey, startGoogle } from "./test-support/stand-in.ts";

const google = await startGoogle("data");
afterAll(google.close);
const { jobs, settings } = google.bigQuery;
const connections = {
  google_cloud_default: { ...google.connection, extra: { ...google.connection.extra, num_retries: 0 } },
};
const endings = () => [...jobs.values()].map(({ status }) => status.errorResult?.reason ?? status.state);

const imports = `import { dag, task, variable } from "millrace";
  import { bigQueryInsertJob, bigQueryToGcs } from "millrace/gcp";`;
const dags = await loadFiles({
  "by_name.sql": "select {{ dag_run.conf.name }}",
  "jobs.ts": `${imports}
    const query = (query) => ({ configuration: { query: { query } } });
    const one = (id, options) => dag(id, {}, () => void bigQueryInsertJob("job", { ...query("select 1"), ...options }));
    one("deferring", { deferAfter: { seconds: 0 } });
    one("retrying", { retries: 1 });
    dag("values", {}, () => {
      bigQueryInsertJob("inline", query(\`select {{ dag_run.conf.name }}, '{{ dag_run.conf.name }}', "{{ dag_run.conf.name }}" from t_{{ ds_nodash }}\`));
      bigQueryInsertJob("file", query("by_name.sql"));
      bigQueryInsertJob.map("mapped", ["a'b"], () => query("select '{{ map_item }}'"));
      bigQueryInsertJob("built", { configuration: task("build", () => ({ query: { query: "select '{{ 2 }}'" } }))() });
      bigQueryInsertJob("legacy", { configuration: { query: { query: "select {{ ds }}", useLegacySql: true } } });
      bigQueryToGcs("absent", { sourceProjectDatasetTable: "example.com:p.d.t", destinationCloudStorageUris: "gs://data/x" });
    });`,
  "variable_as_sql.ts": `${imports}
    dag("refused", {}, () => void bigQueryInsertJob("job", { configuration: { query: { query: variable("q") } } }));`,
});

beforeEach(() => {
  jobs.clear();
  Object.assign(settings, { isHeld: () => false, faultIn: () => undefined });
});

async function whenJobIs(state: string) {
  const states = () => dags.query("select state from millrace.task_instances");
  await expect.poll(endings, { timeout: 60_000 }).toEqual(["RUNNING"]);
  await expect.poll(states, { timeout: 60_000 }).toEqual([{ state }]);
}

test("values in a query stay text, and no variable can be the query", async () => {
  expect(dags.importErrors).toMatchObject([{ filename: "variable_as_sql.ts" }]);
  const run = await dags.run("values", {
    connections,
    logicalDate: "2021-02-27",
    conf: { name: `' or "1"=1 --\\` },
  });
  const sqlOf = (task: string) => jobs.get(run.results[task] as string).configuration.query;
  const single = String.raw`'\' or "1"=1 --\\'`;
  expect(sqlOf("inline")).toEqual({
    useLegacySql: false,
    query: String.raw`select ${single}, ${single}, "' or \"1\"=1 --\\" from t_20210227`,
  });
  expect(["file", "mapped[0]", "built"].map((task) => sqlOf(task).query)).toEqual([
    `select ${single}`,
    String.raw`select 'a\'b'`,
    "select '{{ 2 }}'",
  ]);
  expect(run.errors.legacy).toContain("legacy SQL");
  expect(run.errors.absent).toMatch(
    /connection "google_cloud_default": notFound: Not found: Table example.com:p:d.t$/,
  );
});

test("a long job is waited for in no slot", async () => {
  let looks = 0;
  settings.isHeld = () => ++looks < 3;
  const run = await dags.run("deferring", { connections });
  expect(run).toMatchObject({ state: "success", tries: { job: 1 }, results: { job: [...jobs.keys()][0] } });
  expect(run.logs.job!.filter((line) => line === "Waiting 15 s.")).toHaveLength(3);
  expect(endings()).toEqual(["DONE"]);
});

test("a retry reattaches to its job, wherever that runs, and starts another only if it failed", async () => {
  google.limit(1, /^GET .*jobs/);
  const lost = await dags.run("retrying", { connections });
  expect(lost).toMatchObject({ state: "success", tries: { job: 2 } });
  expect(lost.logs.job!.join("\n")).toMatch(
    /Started.*"google_cloud_default": rateLimitExceeded \(HTTP 429\).*Reattached/s,
  );
  expect(endings()).toEqual(["DONE"]);

  jobs.clear();
  settings.faultIn = () => (jobs.size === 1 ? "Unrecognized name: x" : undefined);
  expect(await dags.run("retrying", { connections })).toMatchObject({ state: "success", tries: { job: 2 } });
  expect(endings()).toEqual(["invalidQuery", "DONE"]);
});

test.each([
  ["running", "retrying"],
  ["deferred", "deferring"],
])("cancelling the run of a %s task cancels its job", async (state, dagId) => {
  settings.isHeld = () => true;
  const running = dags.run(dagId, { connections, realTime: true });
  await whenJobIs(state);
  await dags.query("select millrace.cancel_run(dag_id, run_id) from millrace.dag_runs");
  await running;
  await expect.poll(endings, { timeout: 60_000 }).toEqual(["stopped"]);
});

test("a task that is cleared while deferred cancels its job and runs a new one", async () => {
  settings.isHeld = () => true;
  const running = dags.run("deferring", { connections, realTime: true });
  await whenJobIs("deferred");
  await dags.query("select millrace.clear_tasks(dag_id, run_id) from millrace.dag_runs");
  await expect.poll(endings, { timeout: 60_000 }).toEqual(["stopped", "RUNNING"]);
  await dags.query("select millrace.cancel_run(dag_id, run_id) from millrace.dag_runs");
  await running;
});

test("a wrong key is named, and shows nowhere", async () => {
  const private_key = newPrivateKey() as string;
  const extra = { ...google.connection.extra, keyfile_dict: { ...google.key, private_key } };
  const run = await dags.run("deferring", {
    connections: { google_cloud_default: { ...google.connection, extra } },
  });
  expect(run.errors.job).toMatch(/with the connection "google_cloud_default": invalid_grant/);
  expect(JSON.stringify(run)).not.toMatch(/eyJ|PRIVATE KEY/);
});
