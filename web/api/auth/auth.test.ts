import { once } from "node:events";
import { request } from "node:http";
import * as fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { eventually } from "../../../db/test-support/database.ts";
import { useWebserver } from "../../test-support/webserver.ts";
import { actorOf } from "../credentials.ts";
import { clientOf } from "../graphql/test-support/client.ts";
import { startWebserver } from "../server.ts";
import { clientAddress } from "./address.ts";

const { millrace, web } = useWebserver({ scheduler: false, worker: false });
const ada = { username: "ada", password: "pass wörd" };
beforeAll(() => millrace.rows("select millrace.create_user($1, $2, '{Viewer}')", Object.values(ada)));

function post(path: string, body?: unknown, headers = {}, origin = web.origin) {
  return fetch(`${origin}/auth/${path}`, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: typeof body === "string" ? body : JSON.stringify(body),
  });
}

const isValid = (token: string) =>
  millrace.value("select exists (select from millrace_engine.tokens where token_hash = sha256($1))", [token]);
const lastEntry = async () =>
  (
    await millrace.rows("select action, username, door, details from millrace.audit_log order by audit_id")
  ).at(-1);

describe("/auth/token", () => {
  test.each([
    ["token", "application/json; charset=utf-8", JSON.stringify(ada)],
    ["token", "application/x-www-form-urlencoded", new URLSearchParams(ada).toString()],
    ["token/cli", "application/json", JSON.stringify(ada)],
  ])("at %s gives a token for %s, which logging out ends", async (path, type, body) => {
    const response = await post(path, body, { "content-type": type });
    expect([response.status, response.headers.get("cache-control")]).toEqual([201, "no-store"]);
    expect(response.headers.getSetCookie()).toEqual([]);
    const { access_token } = await response.json();
    expect(await isValid(access_token)).toBe(true);
    expect(await lastEntry()).toMatchObject({ action: "log_in", username: "ada", door: "rest" });
    expect((await post("logout", undefined, { authorization: `Bearer ${access_token}` })).status).toBe(204);
    expect(await isValid(access_token)).toBe(false);
  });

  test.each([
    [401, "Invalid credentials", { ...ada, password: "wrong" }],
    [401, "Invalid credentials", { username: "\ud800'--", password: "x".repeat(5000) }],
    [400, "must be provided", { ...ada, password: "" }],
    [400, "must be provided", "null"],
    [400, "must be provided", "[]"],
    [422, "not valid application/json", "{"],
    [422, "must be text", { username: ["ada"], password: 1 }],
    [422, "NUL", { ...ada, username: "a\0" }],
    [413, "16 KiB", { ...ada, password: "x".repeat(20_000) }],
  ])("answers %i, %s", async (status, detail, body) => {
    const response = await post("token", body);
    expect([response.status, await response.json()]).toEqual([
      status,
      { detail: expect.stringContaining(detail) },
    ]);
  });

  test("refuses other media types, and bounds a body of unknown length", async () => {
    expect((await post("token", ada, { "content-type": "text/plain" })).status).toBe(415);
    const inChunks = async (text: string) =>
      (
        await fetch(`${web.origin}/auth/token`, {
          method: "POST",
          body: new Blob([text]).stream(),
          duplex: "half",
        })
      ).status;
    expect([await inChunks(JSON.stringify(ada)), await inChunks(" ".repeat(20_000))]).toEqual([201, 413]);
  });

  test("is throttled whatever X-Forwarded-For claims", async () => {
    await millrace.rows(
      "insert into millrace_engine.failed_logins select 'guessed', '127.0.0.1', now() from generate_series(1, 4)",
    );
    const guess = (from: string) =>
      post("token", { username: "guessed", password: "x" }, { "x-forwarded-for": from });
    expect((await guess("192.0.2.1")).status).toBe(401);
    const refused = await guess("192.0.2.2");
    expect(refused.status).toBe(429);
    expect(Number(refused.headers.get("retry-after"))).toBeGreaterThan(600);
  });

  test("turns away logins beyond its queue, while other requests still reach the database", async () => {
    await millrace.rows(
      "insert into millrace_engine.failed_logins select 'queued', '127.0.0.1', now() from generate_series(1, 5)",
    );
    const blocker = await millrace.session();
    await blocker.query(
      "begin; select pg_advisory_xact_lock(millrace_engine.lock_id('login'), hashtext('queued'))",
    );
    const logins = Array.from({ length: 60 }, () => post("token", { username: "queued", password: "x" }));
    expect((await (await Promise.race(logins)).json()).detail).toContain("logins are waiting");
    await eventually(async () =>
      expect(
        await millrace.column(
          "select application_name from pg_stat_activity where datname = current_database() and wait_event = 'advisory'",
        ),
      ).toEqual(["millrace logins", "millrace logins"]),
    );
    expect((await post("logout", undefined, { authorization: "Bearer none" })).status).toBe(204);
    await blocker.query("rollback");
    expect(new Set((await Promise.all(logins)).map(({ status }) => status))).toEqual(new Set([429]));
  });
});

test("a request for `me` whose session ends after it was let in is refused as not logged in", async () => {
  await millrace.rows("select millrace.create_user('leaver', 'old password', '{Viewer}')");
  const { access_token } = await (
    await post("token", { username: "leaver", password: "old password" })
  ).json();
  const api = clientOf(web, () => access_token);
  expect(await api.data("{ me { username } }")).toEqual({ me: { username: "leaver" } });
  const [first, second] = [await millrace.session(), await millrace.session()];
  const lock = "begin; lock millrace_engine.user_roles";
  const waiting =
    "select 1 from pg_locks where relation = 'millrace_engine.user_roles'::regclass and not granted";
  const untilWaiting = (count: number) =>
    eventually(async () => expect(await millrace.column(waiting)).toHaveLength(count));

  // Locks are granted in order: to the check of the login, then to the change, and only then to `me`.
  await first.query(lock);
  const refusal = api.error("{ me { username } }");
  await untilWaiting(1);
  const changed = second.query(`${lock}; select millrace.set_password('leaver', 'new password'); commit`);
  await untilWaiting(2);
  await Promise.all([first.query("commit"), changed]);
  expect(await refusal).toMatchObject({ code: "UNAUTHENTICATED", message: "Your login has just ended" });
});

describe("the console's cookie", () => {
  test("is set and ended only from our own pages", async () => {
    for (const headers of [{}, { origin: "null" }, { origin: "https://other.example" }]) {
      expect((await post("login", ada, headers)).status).toBe(403);
    }
    // It lasts a day on a browser whose clock is far from the database's.
    await millrace.advanceClock("3 years");
    const [setCookie] = (await post("login", ada, { origin: web.origin })).headers.getSetCookie();
    expect(setCookie).toMatch(/^millrace_session=\w+; Max-Age=86\d{3}; Path=\/; HttpOnly; SameSite=Lax$/);
    expect(await lastEntry()).toMatchObject({ action: "log_in", door: "console" });
    const cookie = setCookie.split(";")[0];
    const token = cookie.split("=")[1];

    expect((await post("logout", undefined, { cookie, origin: "https://other.example" })).status).toBe(403);
    expect(await isValid(token)).toBe(true);
    for (let times = 0; times < 2; times++) {
      const response = await post("logout", undefined, { cookie, origin: web.origin });
      expect(response.headers.getSetCookie()).toEqual([
        expect.stringMatching(/^millrace_session=; Max-Age=0/),
      ]);
    }
    expect(await isValid(token)).toBe(false);
  });

  test("behind a proxy with TLS is Secure and named for its port, and the client's address is recorded", async () => {
    const baseUrl = "https://millrace.example:8443";
    const server = await startWebserver({
      ...millrace.settings,
      host: "127.0.0.1",
      port: 0,
      baseUrl,
      trustedProxies: 1,
    });
    const headers = { origin: baseUrl, "x-forwarded-for": "192.0.2.66, 192.0.2.7" };
    const response = await post("login", ada, headers, `http://127.0.0.1:${server.port}`).finally(
      server.stop,
    );
    const [cookie] = response.headers.getSetCookie();
    expect(cookie).toMatch(/^__Host-millrace_session_8443=.*; Secure/);
    expect((await lastEntry()).details).toEqual({ address: "192.0.2.7" });
    const tokenAt = (url: string) => actorOf({ method: "GET", headers: { cookie } }, url, "rest").token;
    expect([await isValid(tokenAt(baseUrl)), tokenAt("https://millrace.example")]).toEqual([true, undefined]);
  });
});

test.each([
  ["TRACE", "/auth/token", {}],
  ["POST", "/auth/token", { host: "bad host" }],
  ["GET", "/auth/%zz", {}],
  ["POST", "/auth/logout", { cookie: "millrace_session=%00%ff", origin: "http://127.0.0.1:8080" }],
])("%s %s with %o is no server error", async (method, path, headers) => {
  const [response] = await once(request(web.origin + path, { method, headers }).end(), "response");
  expect(response.resume().statusCode).toBeLessThan(500);
});

test("without a provider, single sign-on is not offered", async () => {
  expect(await (await fetch(`${web.origin}/auth/options`)).json()).toEqual({ sso: null });
  expect((await fetch(`${web.origin}/auth/sso/start`)).status).toBe(404);
});

describe("a client's address", () => {
  const addressOf = (forwarded: string | undefined, proxies: number) =>
    clientAddress(
      { socket: { remoteAddress: "::ffff:192.0.2.9" }, headers: { "x-forwarded-for": forwarded } } as any,
      proxies,
    );

  test.each([
    ["192.0.2.1", 0, "192.0.2.9"],
    [undefined, 1, "192.0.2.9"],
    ["unknown", 1, "192.0.2.9"],
    ["192.0.2.1, 192.0.2.2:5000,192.0.2.3", 2, "192.0.2.2"],
    ["[2001:DB8:0:1:2:3:4:5]:443", 1, "2001:db8:0:1::/64"],
    ["fe80::1%eth0", 1, "fe80::/64"],
  ])("from %s through %i proxies is %s", (forwarded, proxies, address) => {
    expect(addressOf(forwarded, proxies)).toBe(address);
  });

  test("can't be changed by what the client wrote before the proxy did", async () => {
    const property = fc.property(
      fc.string(),
      fc.ipV4(),
      (claim, real) => addressOf(`${claim}, ${real}`, 1) === real,
    );
    await fc.assert(property, { seed: 1 });
  });
});
