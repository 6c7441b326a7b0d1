import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { afterAll, expect, test } from "vitest";
import { freePort } from "../../test-support/programs.ts";
import { scratchDags, selfSignedCertificate } from "../../test-support/scratch-dags.ts";

const visits = new Map<string, number>();

async function answer(request, response) {
  const url = new URL(request.url, "http://127.0.0.1");
  const query = Object.fromEntries(url.searchParams);
  const visit = visits.set(url.pathname, (visits.get(url.pathname) ?? 0) + 1).get(url.pathname);
  const echo = {
    method: request.method,
    url: request.url,
    query,
    headers: request.headers,
    body: await text(request),
  };
  const reply = (status, headers = {}, body: any = JSON.stringify(echo)) =>
    response.writeHead(status, headers).end(body);
  const page = Number(query.page ?? 1);
  switch (url.pathname.split("/")[2]) {
    case "move":
      return reply(Number(query.status), { location: query.to });
    case "links":
      return reply(200, {
        link: `</first>; rel=first, <${page < 2 ? "?page=2&a,b" : `${otherUrl}/v1/echo`}>; rel="next last"`,
      });
    case "cursor":
      return reply(200, {}, JSON.stringify({ query, next: page < 3 ? page + 1 : null }));
    case "busy":
      return visit < 3 ? reply(429, { "retry-after": query.wait }) : reply(200, {}, "at last");
    case "never":
      return reply(429, { "retry-after": 0 }, "slow down");
    case "later":
      return reply(visit < 2 ? 404 : 200, {}, String(visit));
    case "denied":
      return reply(401, {}, `No: ${request.headers.authorization}`);
    case "unknown_key":
      return reply(401, {}, `Unknown key: ${request.headers.authorization.split(" ")[1]}`);
    case "empty":
      return reply(Number(query.status), { "content-encoding": "gzip" }, "");
    case "bomb":
      return reply(200, { "content-encoding": "gzip" }, gzipSync(Buffer.alloc(100_000)));
    case "latin":
      return reply(
        200,
        { "content-type": "text/plain; charset=ISO-8859-1" },
        Buffer.from('["é", 9007199254740993]', "latin1"),
      );
    case "cut":
      return response.writeHead(200, { "content-length": 99 }).write("half", () => response.destroy());
    case "silent":
      return undefined;
    default:
      return reply(200);
  }
}

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  afterAll(() => server.close().closeAllConnections());
  return server.address().port;
}

const { key, cert } = selfSignedCertificate();
const port = await listen(http.createServer(answer));
const otherUrl = `http://127.0.0.1:${await listen(http.createServer(answer))}`;
const tlsPort = await listen(
  https.createServer({ key: readFileSync(key), cert: readFileSync(cert) }, answer),
);

const dags = await scratchDags({
  "http.ts": `import { dag, task } from "millrace";
import { http, httpHook, httpSensor } from "millrace/http";
const v = "{{ dag_run.conf.v }}";
const get = (id, endpoint, options) => http(id, { method: "GET", endpoint, responseFilter: (response) => response.json(), ...options });
const post = (id, options) => get(id, "echo", { method: undefined, ...options });
const plain = { responseFilter: undefined };
dag("http", {}, () => {
  get("values", \`echo/\${v}?a=\${v}\`, { data: { b: v }, headers: { "X-Value": v } });
  get("dots", "echo/{{ '..' }}/admin");
  get("line_break", "echo", { headers: { "X-Value": "{{ 'a\\\\r\\\\nX-Admin: 1' }}" } });
  get("other_host", "${otherUrl}/v1/echo", { httpConnId: "http_default" });
  get("no_connection", "${otherUrl}/v1/echo");
  post("form", { data: { a: v } });
  post("form_text", { data: \`a=\${v}&b=1\` });
  post("json", { json: { a: v } });
  post("json_text", { data: \`{"a": "\${v}", "b": \${v}, "c": {{ [1] | tojson }}}\` });
  get("moved", "move?status=302&to=/v1/echo", { method: "POST", data: "x" });
  get("moved_away", "move?status=302&to=${otherUrl}/v1/echo", { headers: { "X-Own": "own" } });
  get("moved_body", "move?status=307&to=${otherUrl}/v1/echo", { method: "POST", data: "x" });
  get("links", "links", { followNextLinks: true });
  get("cursor", "cursor", { data: { size: 5 }, paginationFunction: (response) => response.json().next && { data: { page: response.json().next } } });
  get("next_away", "echo", { data: { key: "k" }, paginationFunction: ({ url }) => !url.startsWith("${otherUrl}") && { endpoint: "${otherUrl}/v1/echo?page=2" } });
  get("circle", "echo", { paginationFunction: () => ({ data: { page: 2 } }) });
  get("short_wait", "busy/short?wait=0", plain);
  get("long_wait", "busy/long?wait=600", plain);
  for (const name of ["never", "denied", "latin", "cut"]) get(name, name);
  get("bomb", "bomb", { maxResponseBytes: 50_000 });
  get("checked", "echo", { responseCheck: () => false });
  for (const httpConnId of ["down", "untrusted", "trusted", "proxied"]) get(httpConnId, "echo", { httpConnId });
  get("silent", "silent", { httpConnId: "impatient" });
  httpSensor("sensor", { endpoint: "later", responseCheck: ({ text }) => text === "3" && text });
  httpSensor("busy_sensor", { endpoint: "busy/sensor?wait=900" });
  get("unknown_key", "unknown_key", { httpConnId: "bearer" });
  for (const status of [200, 204]) get(\`empty_\${status}\`, \`empty?status=\${status}\`, plain);
  task("typed", async () => {
    const [since, id] = [new Date(0), 2n ** 63n];
    return (await (await httpHook()).request({ endpoint: "echo", data: { since, id }, headers: { since } })).json();
  })();
  task("hook", async () => (await (await httpHook()).request({ endpoint: "denied", allowedStatuses: [401] })).status)();
});`,
});

const v = `a/../b?c=1&d#"é" \\ %41`;
const basic = Buffer.from("etl:dummy-password").toString("base64");
const { results, errors, logs } = await dags.run("http", {
  conf: { v },
  connections: {
    http_default: {
      conn_type: "http",
      host: "http://127.0.0.1/v1",
      port,
      login: "etl",
      password: "dummy-password",
      extra: { "X-Team": "data", timeout: 60 },
    },
    bearer: {
      conn_type: "http",
      host: `http://127.0.0.1:${port}/v1`,
      extra: { Authorization: "Bearer dummy-key" },
    },
    impatient: `http://127.0.0.1:${port}/v1?timeout=0.1`,
    down: `http://127.0.0.1:${await freePort()}`,
    proxied: { conn_type: "http", host: "127.0.0.1", port, extra: { proxy: otherUrl } },
    untrusted: `https://127.0.0.1:${tlsPort}`,
    trusted: {
      conn_type: "http",
      schema: "https",
      host: "127.0.0.1",
      port: tlsPort,
      extra: { verify: cert },
    },
  },
});
const got = results as Record<string, any>;
const hasCredentials = ({ headers }) => ["authorization", "x-team", "x-own"].some((name) => name in headers);

test("values in the endpoint, the query and headers stay text", () => {
  expect(got.values.url.split("?")[0]).toBe(`/v1/echo/${encodeURIComponent(v)}`);
  expect(got.values.query).toEqual({ a: v, b: v });
  expect(Buffer.from(got.values.headers["x-value"], "latin1").toString()).toBe(v);
  expect(got.values.headers).toMatchObject({
    "x-team": "data",
    authorization: expect.stringMatching(/^Basic /),
  });
  expect(got.values.headers).not.toHaveProperty("timeout");
  expect(errors.dots).toContain("another path");
  expect(errors.line_break).toContain("X-Value holds a line break");
});

test("a date or a BigInt in a query or a header has no quotes", () => {
  expect(got.typed.query).toEqual({ since: "1970-01-01T00:00:00.000Z", id: "9223372036854775808" });
  expect(got.typed.headers.since).toBe("1970-01-01T00:00:00.000Z");
});

test("an empty body is empty, also if it is said to be packed", () => {
  expect(got).toMatchObject({ empty_200: "", empty_204: "" });
});

test("values in a body stay text", () => {
  expect(got.form.method).toBe("POST");
  expect(Object.fromEntries(new URLSearchParams(got.form.body))).toEqual({ a: v });
  expect(Object.fromEntries(new URLSearchParams(got.form_text.body))).toEqual({ a: v, b: "1" });
  expect(JSON.parse(got.json.body)).toEqual({ a: v });
  expect(JSON.parse(got.json_text.body)).toEqual({ a: v, b: v, c: [1] });
});

test("credentials follow a redirect or a next page only on their own host", () => {
  expect([got.moved.method, got.moved.body, hasCredentials(got.moved)]).toEqual(["GET", "", true]);
  expect([got.moved_away, got.no_connection].map(hasCredentials)).toEqual([false, false]);
  expect(got.links.map(hasCredentials)).toEqual([true, true, false]);
  expect(got.next_away.map(hasCredentials)).toEqual([true, false]);
  expect(got.next_away[1].query).toEqual({ page: "2" });
  expect(errors.moved_body).toContain("the body is not sent to another host");
  expect(errors.other_host).toContain("the connection is for");
});

test("a proxy is asked for the whole address", () => {
  expect(got.proxied.url).toBe(`http://127.0.0.1:${port}/echo`);
});

test("pages are fetched to the end, and a circle fails", () => {
  expect(got.cursor.map(({ query }) => query)).toEqual([
    { size: "5" },
    { size: "5", page: "2" },
    { size: "5", page: "3" },
  ]);
  expect(errors.circle).toContain("Page 3 would repeat");
});

test("Retry-After is honoured, and a long one gives up the slot", () => {
  expect(got).toMatchObject({ short_wait: "at last", long_wait: "at last", busy_sensor: true });
  expect(logs.long_wait).toContainEqual(expect.stringMatching(/^Waiting 60[0-5][.\d]* s/));
  expect(logs.busy_sensor).toContain("Waiting 900 s.");
  expect(errors.never).toMatch(
    /"http_default": the server answered 429 Too Many Requests, 6 times. slow down/,
  );
});

test("a response is read exactly, or the task fails", () => {
  expect(got).toMatchObject({ latin: ["é", "9007199254740993"], sensor: "3", hook: 401 });
  expect(errors).toMatchObject({
    bomb: expect.stringContaining("over maxResponseBytes"),
    cut: expect.stringContaining("hung up"),
    silent: expect.stringContaining("silent for 0.1 s"),
    checked: expect.stringContaining("responseCheck"),
  });
});

test("errors name the connection and the cause, and show no secret", () => {
  expect(errors.denied).toContain('"http_default": the server answered 401 Unauthorized. No: Basic ***');
  expect(errors.unknown_key).toContain("Unknown key: ***");
  expect(errors.down).toContain('"down": nothing is listening there');
  expect(errors.untrusted).toContain('"untrusted": self-signed certificate');
  expect(got.trusted.url).toBe("/echo");
  expect(JSON.stringify([errors, logs])).not.toMatch(new RegExp(`dummy-password|${basic}`));
});
