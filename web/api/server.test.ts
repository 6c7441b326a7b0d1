import { afterAll, beforeAll, expect, test } from "vitest";
import { eventually } from "../../db/test-support/database.ts";
import { startProxy } from "../../db/test-support/proxy.ts";
import { useInstallation } from "../../worker/test-support/installation.ts";
import { startWebserver, type Webserver } from "./server.ts";

const millrace = useInstallation({ scheduler: false, worker: false });
let proxy: Awaited<ReturnType<typeof startProxy>>;
let server: Webserver;
let token: string;

beforeAll(async () => {
  await millrace.rows("select millrace.create_user('ada', 'pass', '{Admin}')");
  token = await millrace.value("select millrace.create_token('tests', null, 'ada')");
  proxy = await startProxy(millrace.url);
  server = await startWebserver({ ...millrace.settings, url: proxy.url, host: "127.0.0.1", port: 0 });
});
afterAll(async () => {
  await server.stop();
  proxy.close();
});

/** A stream has no length, so it goes in chunks. */
async function postInChunks(path: string, body: object) {
  const response = await fetch(`http://127.0.0.1:${server.port}${path}`, {
    method: "POST",
    headers: { "content-type": "application/json", authorization: `Bearer ${token}` },
    body: new Blob([JSON.stringify(body)]).stream(),
    duplex: "half",
  });
  return { status: response.status, text: await response.text() };
}

const doors = [
  ["/auth/token", { username: "ada", password: "pass" }, 201, "access_token"],
  ["/graphql", { query: "{ pools { nodes { name } } }" }, 200, "default_pool"],
  ["/api/v2/dags/~/dagRuns/list", {}, 200, "total_entries"],
] as const;

test.each(doors)("%s reads a body of no stated length, up to its limit", async (path, body, status, text) => {
  expect(await postInChunks(path, body)).toEqual({ status, text: expect.stringContaining(text) });
  expect(await postInChunks(path, { ...body, padding: "x".repeat(5 * 2 ** 20) })).toEqual({
    status: 413,
    text: expect.stringMatching(/\d [KM]iB/),
  });
  expect((await postInChunks(path, body)).status).toBe(status);
});

test("an oversized URL is refused with the limit", async () => {
  const response = await fetch(`http://127.0.0.1:${server.port}/api/v2/dags?tags=${"x".repeat(20_000)}`);
  expect([response.status, await response.json()]).toEqual([
    431,
    { detail: expect.stringContaining("16 KiB") },
  ]);
});

test("while the database is away each API answers 503, and afterwards works again", async () => {
  proxy.goDown();
  for (const [path, body] of doors) {
    expect(await postInChunks(path, body), path).toEqual({
      status: 503,
      text: expect.stringMatching(/can't be reached|not possible just now/),
    });
  }
  proxy.comeBack();
  for (const [path, body, status] of doors) {
    await eventually(async () => expect((await postInChunks(path, body)).status, path).toBe(status));
  }
});
