import { once } from "node:events";
import { createServer } from "node:http";
import { expect, test } from "vitest";
import { useInstallation } from "../test-support/installation.ts";
import { adviceForAirflowCommand } from "./airflow-only.ts";
import { millraceIn } from "./test-support/millrace.ts";

const site = useInstallation({ scheduler: false, worker: false });
const { ok, fails, json } = millraceIn(site);

test.concurrent("connections test logs in with a stored connection", async () => {
  await ok(["connections", "add", "own", "--conn-uri", site.url]);
  expect(await ok("connections test own")).toBe("Connection success!\n");
});

test.concurrent("connections test gives the server's refusal, without the password", async () => {
  await using server = createServer((_request, response) => response.writeHead(401).end("hunter2 is wrong"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const env = { MILLRACE_CONN_API: `http://ada:hunter2@127.0.0.1:${server.address().port}` };
  expect(await fails("connections test api", 1, { env })).toContain("401 Unauthorized. *** is wrong");
});

test.concurrent("info gives the versions, also when the database refuses, and no password", async () => {
  const refused = Object.assign(new URL(site.url), { password: "hunter2", pathname: "/absent" }).href;
  const [[facts], without] = await Promise.all([
    json("info"),
    ok("info", { env: { MILLRACE_DATABASE_URL: refused } }),
  ]);
  expect(facts.postgresql).toBe(await site.value("show server_version"));
  expect(facts.node).toContain(process.versions.node);
  expect(without).toMatch(/postgresql +\| Can't connect/);
  expect(without).not.toContain("hunter2");
});

test.concurrent("a command that only Airflow has says what to do instead", async () => {
  expect(await fails("db init", 2)).toContain("Run `millrace db migrate`");
  expect(adviceForAirflowCommand(["celery", "worker", "-q", "a"])).toContain("millrace worker");
  expect(adviceForAirflowCommand(["dags", "reports"])).toBeUndefined();
});
