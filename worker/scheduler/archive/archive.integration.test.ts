import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { handOver, serverAccount } from "../../../db/client/cluster/account.ts";
import { millraceIn } from "../../cli/test-support/millrace.ts";
import { startMoto } from "../../operators/aws/test-support/moto.ts";
import { eventually, useInstallation } from "../../test-support/installation.ts";
import { freePort, fromConda, startServer } from "../../test-support/programs.ts";
import { archiveTools, CHATTY, checkRoundTrip } from "./test-support/contract.ts";

const millrace = useInstallation({ scheduler: false });
const cli = millraceIn(millrace);
const addConnection = (id: string, fields: object) =>
  cli.ok(["connections", "add", id, "--conn-json", JSON.stringify(fields)]);
beforeAll(() => millrace.define(CHATTY));

async function startOpenSearch() {
  const bin = await fromConda("opensearch", "3.5.0");
  const home = mkdtempSync(join(tmpdir(), "millrace-opensearch-"));
  cpSync(join(bin, "../libexec/opensearch"), home, {
    recursive: true,
    filter: (file) => !file.includes("/modules/") || file.includes("netty4"),
  });
  mkdirSync(join(home, "plugins"));
  writeFileSync(
    join(home, "config/jvm.options"),
    "-Xmx400m\n-XX:TieredStopAtLevel=1\n-javaagent:agent/opensearch-agent.jar\n",
  );
  // Like PostgreSQL, it refuses root.
  const account = serverAccount();
  handOver(home, account);
  const settings = `discovery.type=single-node network.host=127.0.0.1 transport.port=${await freePort()} cluster.routing.allocation.disk.threshold_enabled=false`;
  const server = await startServer(
    join(home, "bin/opensearch"),
    (port) => `${settings} http.port=${port}`.split(" ").map((setting) => `-E${setting}`),
    { ...account, cwd: home, env: { PATH: process.env.PATH, OPENSEARCH_JAVA_HOME: join(bin, "../lib/jvm") } },
  );
  onTestFinished(() => server.stop().then(() => rmSync(home, { recursive: true })));
  const url = `http://127.0.0.1:${server.port}`;
  await fetch(`${url}/_cluster/health?wait_for_status=yellow`);
  return url;
}

test("Elasticsearch's protocol: a round trip, and a batch that is refused loses nothing", async () => {
  const url = await startOpenSearch();
  const ask = (method: string, path: string, body?: object): Promise<any> =>
    fetch(url + path, {
      method,
      body: JSON.stringify(body),
      headers: { "content-type": "application/json" },
    }).then((reply) => reply.json());
  await addConnection("elasticsearch_default", { conn_type: "elasticsearch", host: url });
  await checkRoundTrip(millrace, "elasticsearch://task-logs", async () => {
    await ask("POST", "/task-logs/_refresh");
    return (await ask("GET", "/task-logs/_count?q=dag_id:chatty")).count;
  });

  await ask("PUT", "/task-logs/_settings", { "index.blocks.write": true });
  const run = await millrace.run("chatty");
  await expect(archiveTools(millrace, "elasticsearch://task-logs").archive()).rejects.toThrow(
    /"elasticsearch_default": cluster_block_exception/,
  );
  expect(await millrace.log(run, "talk")).toHaveLength(3);
  await millrace.rows("select millrace.delete_run($1, $2)", [run.dagId, run.runId]);
  await ask("DELETE", "/task-logs");
  await millrace.advanceClock("2 minutes");
  await archiveTools(millrace, "elasticsearch://task-logs").archive();
});

test("S3: a round trip, and the real commands archive, serve and log as their settings say", async () => {
  const moto = await startMoto("logs");
  onTestFinished(moto.close);
  await addConnection("aws_default", moto.connection);
  await checkRoundTrip(
    millrace,
    "s3://logs",
    async () => (await moto.s3.listObjectsV2({ Bucket: "logs" })).KeyCount!,
  );

  const env = {
    MILLRACE_LOG_FORMAT: "JSON",
    MILLRACE_LOG_ARCHIVE: "s3://logs/live/",
    MILLRACE_LOG_ARCHIVE_AFTER_SECONDS: "0",
  };
  const port = await freePort();
  const services = ["scheduler", `webserver -p ${port}`].map((line) => cli.start(line, { env }));
  const stop = () => services.forEach(({ child }) => child.kill());
  onTestFinished(stop);
  const run = await millrace.run("other");
  await eventually(async () => expect(await millrace.log(run, "talk")).toEqual([]));
  await services[1]!.prints("Webserver started");
  await millrace.rows("select millrace.create_user('viewer', null, '{Viewer}')");
  const headers = {
    authorization: `Bearer ${await millrace.value("select millrace.create_token('t', null, 'viewer')")}`,
  };
  const get = async (path: string) => (await fetch(`http://127.0.0.1:${port}${path}`, { headers })).text();
  expect(
    await get(`/api/v2/dags/other/dagRuns/${encodeURIComponent(run.runId)}/taskInstances/talk/logs/1`),
  ).toContain("世界");
  await eventually(async () =>
    expect(await get("/metrics")).toContain('airflow_ti_successes_total{dag_id="other"} 1'),
  );

  const refused = await cli.run(`webserver -p ${port}`, { env });
  expect([refused.code, JSON.parse(refused.stderr)]).toMatchObject([
    1,
    { level: "fatal", msg: expect.stringContaining("in use") },
  ]);
  stop();
  for (const [index, service] of ["scheduler", "webserver"].entries()) {
    const events = (await services[index]!.ended).stderr
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(events.at(-1)).toMatchObject({
      service,
      level: "info",
      msg: "Stopped",
      time: expect.stringMatching(/^\d{4}-.*Z$/),
    });
  }
});
