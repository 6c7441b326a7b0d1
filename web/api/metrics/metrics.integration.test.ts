import { writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { eventually } from "../../../worker/test-support/installation.ts";
import { fromConda, startServer } from "../../../worker/test-support/programs.ts";
import { useWebserver } from "../../test-support/webserver.ts";

const { millrace, web } = useWebserver({ scheduler: false });

test("Prometheus scrapes /metrics with a token, and gets any id back as it is", async () => {
  const taskId = 'a"b\\n,} 世界';
  await millrace.define(`dag("d", {}, () => task(${JSON.stringify(taskId)}, () => 1)());`);
  await millrace.run("d");
  await millrace.advanceClock("10 seconds");
  await millrace.rows(
    "select millrace_engine.tally_metrics(false); select millrace.create_user('p', null, '{Viewer}')",
  );
  const job = {
    job_name: "millrace",
    scrape_interval: "1s",
    authorization: { credentials: await millrace.value("select millrace.create_token('t', null, 'p')") },
    static_configs: [{ targets: [new URL(web.origin).host] }],
  };
  writeFileSync(millrace.path("prometheus.yml"), JSON.stringify({ scrape_configs: [job] }));
  const program = `${await fromConda("prometheus", "2.34.0")}/prometheus`;
  const server = await startServer(program, (port) => [`--web.listen-address=127.0.0.1:${port}`], {
    cwd: millrace.path(),
  });
  onTestFinished(server.stop);
  await eventually(async () => {
    const reply = await fetch(
      `http://127.0.0.1:${server.port}/api/v1/query?query=airflow_task_duration_seconds_count`,
    );
    expect(await reply.json()).toMatchObject({
      data: { result: [{ metric: { dag_id: "d", task_id: taskId }, value: [expect.any(Number), "1"] }] },
    });
  });
});
