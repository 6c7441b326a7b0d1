import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { useWebserver } from "../../test-support/webserver.ts";
import { idsOf, paths } from "../../ui/paths.ts";
import { openSite } from "./site.ts";

// A stand-in for a build, in which each file holds its own name.
const parent = mkdtempSync(path.join(tmpdir(), "millrace-site-"));
const folder = path.join(parent, "site");
const task = "dags/_/runs/_/tasks/_";
const pages = [
  "index",
  "404",
  "login",
  "dags",
  "dags/_",
  "dags/_/trigger",
  "dags/_/runs/_",
  task,
  `${task}/mapped/_`,
];
for (const file of [
  ...pages.flatMap((page) => [`${page}.html`, `${page}.txt`]),
  "_next/static/a.js",
  "../outside.txt",
]) {
  mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
  writeFileSync(path.join(folder, file), `<script>${file}</script>`.padEnd(2000));
}
afterAll(() => rmSync(parent, { recursive: true }));

const { web } = useWebserver({ scheduler: false, worker: false }, { consoleFolder: folder });
const get = (address: string, headers = {}) => fetch(web.origin + address, { headers, redirect: "manual" });

test("any ids lead to their page and its payload, and are read back whole", async () => {
  const site = await openSite(folder);
  const piece = fc.constantFrom(
    "a",
    "/",
    "+",
    ".",
    " ",
    "日本",
    "%2F",
    "?",
    "#",
    "_",
    ".txt",
    ".html",
    "runs",
  );
  const id = fc.string({ unit: piece, minLength: 1 }).filter((text) => !/^\.\.?$/.test(text));
  await fc.assert(
    fc.property(
      fc.record({ dagId: id, runId: id, taskId: id, mapIndex: fc.integer({ min: -1, max: 1 }) }),
      (ids) => {
        const { pathname } = new URL(paths.task(ids, 2), web.origin);
        const page = ids.mapIndex < 0 ? task : `${task}/mapped/_`;
        expect(idsOf(pathname)).toEqual(ids);
        expect(site(pathname, false).file).toBe(`${page}.html`);
        expect(site(`${pathname}.txt`, true).file).toBe(`${page}.txt`);
      },
    ),
    { seed: 1 },
  );
});

test("pages are checked each time and may run only their own scripts, and assets are kept for good", async () => {
  const { headers } = await get("/login");
  const hash = createHash("sha256").update("login.html").digest("base64");
  expect(headers.get("content-security-policy")).toContain(`script-src 'self' 'sha256-${hash}';`);
  expect(headers.get("cache-control")).toBe("no-cache");
  expect((await get("/login", { "If-None-Match": headers.get("etag") })).status).toBe(304);
  expect(Object.fromEntries((await get("/_next/static/a.js")).headers)).toMatchObject({
    "cache-control": expect.stringContaining("immutable"),
    "content-encoding": "gzip",
  });
});

test.each([
  ["br, gzip", "gzip"],
  ["identity", null],
  ["gzip;q=0", null],
])("a client that accepts %s gets the file with the encoding %s", async (accepted, encoding) => {
  const response = await get("/_next/static/a.js", { "Accept-Encoding": accepted });
  expect(response.headers.get("content-encoding")).toBe(encoding);
  expect((await response.text()).trim()).toBe("<script>_next/static/a.js</script>");
});

test("a new build replaces the files that were served from the last", async () => {
  const before = await get("/dags.txt");
  writeFileSync(path.join(folder, "dags.txt"), "rebuilt");
  writeFileSync(path.join(folder, "index.html"), "rebuilt");
  const after = await get("/dags.txt", { "If-None-Match": before.headers.get("etag") });
  expect(await after.text()).toBe("rebuilt");
});

test("a visitor without a session is sent to log in", async () => {
  expect((await get("/dags/a%2Fb?x=1")).headers.get("location")).toBe(
    "/login?next=%2Fdags%2Fa%252Fb%3Fx%3D1",
  );
});

test.each([
  "/..%2Foutside.txt",
  "/_next/static/..%2F..%2F..%2Foutside.txt",
  "/%00",
  "/%",
  "/_next/static",
  "/dags/a/b",
])("%s is not found", async (address) => {
  const response = await get(address);
  expect([response.status, (await response.text()).trim()]).toEqual([404, "<script>404.html</script>"]);
});
