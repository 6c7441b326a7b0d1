import * as fc from "fast-check";
import { pino } from "pino";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { useInstallation } from "../../../worker/test-support/installation.ts";
import { startIdentityProvider } from "../../test-support/identity-provider.ts";
import { startWebserver } from "../server.ts";
import { landingUrl } from "./sso.ts";

const millrace = useInstallation({ scheduler: false, worker: false });
/** Never dialled: the browser below sends these requests to a webserver, as a load balancer would. */
const baseUrl = "https://millrace.example";
const logged: string[] = [];
const servers = [];
let provider, first, second;

async function webserver(settings = {}) {
  const rolesByGroup = new Map([
    ["operators", ["Op"]],
    ["staff", ["Viewer"]],
    ["typo", ["Veiwer"]],
  ]);
  const defaults = { rolesByGroup, groupsClaim: "groups", scopes: "openid profile email", label: "Company" };
  const log = pino({}, { write: (line) => logged.push(line) });
  const oidc = { ...provider.settings, ...defaults, ...settings };
  servers.push(
    await startWebserver({ ...millrace.settings, host: "127.0.0.1", port: 0, baseUrl, log, oidc }),
  );
  return `http://127.0.0.1:${servers.at(-1).port}`;
}

beforeAll(async () => {
  provider = await startIdentityProvider(`${baseUrl}/auth/sso/callback`);
  [first, second] = [await webserver(), await webserver()];
});
beforeEach(() => {
  Object.assign(provider.state, { isDown: false, person: member("grace", ["staff"]) });
});
afterAll(async () => {
  await Promise.all(servers.map((server) => server.stop()));
  provider.stop();
});

const member = (name: string, groups: unknown) => ({
  sub: `id-${name}`,
  idToken: { preferred_username: name, groups },
});

function browser(startAt = first, finishAt = second) {
  const cookies = new Map<string, string>();
  async function get(url: string) {
    const cookie = [...cookies].map((pair) => pair.join("=")).join("; ");
    const response = await fetch(url, { redirect: "manual", headers: { cookie } });
    for (const line of response.headers.getSetCookie()) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(line);
      if (value) cookies.set(name, value);
      else cookies.delete(name);
    }
    return {
      status: response.status,
      location: response.headers.get("location"),
      text: await response.text(),
    };
  }
  const start = (next = "") => get(`${startAt}/auth/sso/start?${new URLSearchParams({ next })}`);
  /** Follows the provider's redirects, up to the one that leads back. */
  async function atProvider(url: string) {
    while (!url.startsWith(baseUrl)) url = new URL((await get(url)).location, url).href;
    return url;
  }
  const finish = (url: string) => get(url.replace(baseUrl, finishAt));
  const logIn = async (next?: string) => finish(await atProvider((await start(next)).location));
  const whoAmI = async () =>
    (
      await millrace.rows(
        `select v.username, v.email, v.roles from millrace_engine.tokens join millrace_engine.users using (user_key)
         join millrace.users v using (username) where token_hash = sha256($1)`,
        [cookies.get("__Host-millrace_session") ?? ""],
      )
    )[0];
  return { cookies, start, atProvider, finish, logIn, whoAmI };
}

test("a login begun on one webserver ends on another, at the page that was asked for", async () => {
  expect(await (await fetch(`${first}/auth/options`)).json()).toEqual({
    sso: { label: "Company", url: `${baseUrl}/auth/sso/start` },
  });
  provider.state.person = member("ada", ["staff", "operators", "others", "typo"]);
  const ada = browser();
  expect(await ada.logIn("/dags/é?tab=runs")).toMatchObject({
    status: 302,
    location: `${baseUrl}/dags/%C3%A9?tab=runs`,
  });
  expect(await ada.whoAmI()).toMatchObject({ username: "ada", roles: ["Op", "Viewer"] });
  expect(
    await millrace.rows(
      "select action, door, details -> 'unknown_roles' as unknown from millrace.audit_log order by audit_id",
    ),
  ).toEqual(["create_user", "log_in"].map((action) => ({ action, door: "console", unknown: ["Veiwer"] })));
});

test("groups may come from userinfo, as one string, or from a nested claim", async () => {
  provider.state.person = { sub: "1", userinfo: { email: "lin@example.com", groups: "staff" } };
  const lin = browser();
  await lin.logIn();
  expect(await lin.whoAmI()).toEqual({
    username: "lin@example.com",
    email: "lin@example.com",
    roles: ["Viewer"],
  });

  provider.state.person = { sub: "2", idToken: { realm_access: { roles: ["operators"] } } };
  const nested = browser(first, await webserver({ groupsClaim: "realm_access.roles" }));
  await nested.logIn();
  expect(await nested.whoAmI()).toMatchObject({ username: "2", roles: ["Op"] });
});

test("someone who has left their groups is told so, and loses their roles", async () => {
  const earlier = browser();
  await earlier.logIn();
  provider.state.person = member("grace", ["others", "constructor"]);
  const later = browser();
  expect(await later.logIn()).toMatchObject({
    status: 403,
    text: expect.stringContaining("has a role in Millrace"),
  });
  expect([await later.whoAmI(), (await earlier.whoAmI()).roles]).toEqual([undefined, []]);
  expect(
    await millrace.column("select subject from millrace.audit_log where action = 'log_in_failed'"),
  ).toEqual(["grace"]);
});

test("a name that is taken, and the provider's refusal, are explained as text", async () => {
  await millrace.rows("select millrace.create_user('admin', roles => '{Admin}')");
  provider.state.person = member("admin", ["staff"]);
  expect(await browser().logIn()).toMatchObject({
    status: 409,
    text: expect.stringContaining("called admin already"),
  });
  provider.state.person = undefined;
  expect(await browser().logIn()).toMatchObject({
    status: 403,
    text: expect.stringContaining("access_denied: &lt;b&gt;No"),
  });
});

test("an answer counts only in the browser that asked, with its nonce and verifier, and once", async () => {
  const [own, other] = [browser(), browser()];
  const answer = await own.atProvider((await own.start()).location);
  await other.start();
  expect((await other.finish(answer)).status).toBe(400);
  const before = [...own.cookies];
  expect((await own.finish(answer)).status).toBe(302);
  for (const [name, value] of before) other.cookies.set(name, value);
  expect(await other.finish(answer)).toMatchObject({
    status: 403,
    text: expect.stringContaining("invalid_grant"),
  });

  for (const [part, status] of [
    [0, 502],
    [1, 403],
  ]) {
    const mixedUp = browser();
    const url = await mixedUp.atProvider((await mixedUp.start()).location);
    const [name, value] = [...mixedUp.cookies].find(([key]) => key.includes("millrace_sso"));
    mixedUp.cookies.set(name, value.split(".").with(part, "x".repeat(43)).join("."));
    expect([(await mixedUp.finish(url)).status, await mixedUp.whoAmI()]).toEqual([status, undefined]);
  }
});

test("the last three tabs can each finish their login", async () => {
  const tabs = browser();
  const started = [];
  for (const next of ["/1", "/2", "/3", "/4"]) started.push((await tabs.start(next)).location);
  expect(tabs.cookies.size).toBe(3);
  expect((await tabs.finish(await tabs.atProvider(started[1]))).location).toBe(`${baseUrl}/2`);
});

test("a provider that is down or refuses our secret is reported, and works again once it is back", async () => {
  const fresh = browser(await webserver());
  provider.state.isDown = true;
  expect(await fresh.start()).toMatchObject({ status: 502, text: expect.stringContaining("be reached") });
  provider.state.isDown = false;
  expect((await fresh.logIn()).status).toBe(302);

  const refused = await browser(first, await webserver({ clientSecret: "outdated" })).logIn();
  expect(refused).toMatchObject({ status: 403, text: expect.stringContaining("invalid_client") });
  expect(logged.join()).toMatch(/fetch failed.*invalid_client/s);
  expect(logged.join()).not.toMatch(/outdated|eyJ/);
});

test("next never leads off this site", async () => {
  expect((await browser().logIn("//other.example")).location).toBe(`${baseUrl}/`);
  const pieces = fc.constantFrom("/", "\\", "\t", "\n", ".", "@", ":", "%2f", "https:", "other.example", "é");
  const staysHere = (parts: string[]) => landingUrl(parts.join(""), baseUrl).startsWith(`${baseUrl}/`);
  await fc.assert(fc.property(fc.array(pieces), staysHere), { seed: 1, numRuns: 2000 });
});
