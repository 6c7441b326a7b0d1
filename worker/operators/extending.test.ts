// Packs the package of docs/extending.md, installs it in a project, and runs it.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { afterAll, expect, test, vi } from "vitest";
import { eventually, useInstallation } from "../test-support/installation.ts";
import { scratchFolder } from "../test-support/scratch-dags.ts";

const page = readFileSync(join(import.meta.dirname, "../../docs/extending.md"), "utf8");
const blocks = Array.from(page.matchAll(/```js\n\/\/ (\S+)\n([^]*?)```/g), ([, name, code]) => [name, code]);
const { "dags/reports.js": dagFile, ...files } = Object.fromEntries(blocks);
const source = scratchFolder({ ...files, "package.json": /```json\n([^]*?)```/.exec(page)![1] });

const jobs = new Map<string, { report: string; state: string }>();
let failsNext = false;
const acme = createServer(async (request, response) => {
  const id = request.url!;
  if (request.headers.authorization !== "Bearer dummy-acme-token") return response.writeHead(401).end();
  if (request.method === "PUT" && !jobs.has(id)) {
    const { report } = (await json(request)) as any;
    jobs.set(id, { report, state: report.startsWith("endless") ? "running" : "done" });
  }
  const job = jobs.get(id)!;
  if (request.method === "DELETE") {
    // Slower than the time that other tasks get to end.
    const timer = setTimeout(() => ((job.state = "cancelled"), response.end("{}")), 1500);
    return response.on("close", () => clearTimeout(timer));
  }
  response.writeHead(failsNext ? 502 : 200).end(JSON.stringify({ ...job, result: job.report.toUpperCase() }));
  failsNext = false;
});
await once(acme.listen(0, "127.0.0.1"), "listening");
afterAll(() => acme.close());

const installation = useInstallation({ worker: false });

test("the package installs and loads", async () => {
  const npm = (cwd: string, ...args: string[]) =>
    execFileSync("npm", [...args, "--offline", "--silent"], { cwd });
  writeFileSync(installation.path("package.json"), "{}");
  npm(source, "pack");
  npm(
    installation.path(),
    "install",
    "--legacy-peer-deps",
    "--no-audit",
    join(source, "millrace-acme-1.0.0.tgz"),
  );

  const connection = {
    conn_type: "acme",
    host: "http://127.0.0.1",
    port: acme.address().port,
    password: "dummy-acme-token",
  };
  const file = installation.path("vault.json");
  writeFileSync(file, JSON.stringify({ connections: [["acme_default", connection]] }));
  vi.stubEnv("MILLRACE_SECRETS_BACKEND_OPTIONS", JSON.stringify({ file }));
  await installation.startWorker({
    secretsEnvironment: { MILLRACE_SECRETS_BACKEND: "millrace-acme/secrets" },
  });
  installation.write("reports.js", dagFile.replace("retries: 1", "retries: 1, retryDelay: { seconds: 0 }"));
  await installation.define(`dag("peer", {}, () => {
    const name = "no-such-client";
    task("load", () => importPeer(name, () => import(name)))();
  });`);
});

test("a retry finds the job of the first try, and a clear starts a new one", async () => {
  failsNext = true;
  const run = await installation.run("acme_reports", {}, "2021-02-27");
  expect(await installation.errors(run)).toEqual({});
  expect(await installation.results(run)).toEqual({ report: "SALES 2021-02-27" });
  expect((await installation.log(run, "report")).join()).toMatch(
    /with the connection "acme_default": Acme answered 502/,
  );
  expect(jobs.size).toBe(1);

  await installation.rows("select millrace.clear_tasks($1, $2)", [run.dagId, run.runId]);
  await eventually(() => expect(jobs.size).toBe(2));
});

test("a kill waits for the job to be cancelled", async () => {
  const run = await installation.trigger("acme_reports", { name: "endless" });
  const job = await eventually(
    () => [...jobs.values()].find(({ state }) => state === "running") ?? expect.fail(),
  );
  await installation.rows("select millrace.cancel_run($1, $2)", [run.dagId, run.runId]);
  await eventually(() => expect(job.state).toBe("cancelled"));
});

test("a client that is not installed is named", async () => {
  expect((await installation.errors(await installation.run("peer"))).load).toContain(
    "npm install no-such-client",
  );
});
