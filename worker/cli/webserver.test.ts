import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { findLiveProcess, signalProcess } from "../../db/client/cluster/processes.ts";
import { eventually, useInstallation } from "../test-support/installation.ts";
import { webPart } from "./services/web-part.ts";
import { millraceIn } from "./test-support/millrace.ts";

const site = useInstallation({ scheduler: false, worker: false });
const { ok, fails } = millraceIn(site);

/** Starts a service in the background, until the test ends. */
async function daemon(name: string) {
  const banner = await ok(`${name} -D -p 0`);
  const pid = parseInt(readFileSync(site.path(`.millrace/${name}.pid`), "utf8"));
  async function stop() {
    signalProcess(pid, "SIGTERM");
    await eventually(() => expect(findLiveProcess(pid)).toBeUndefined());
  }
  onTestFinished(stop);
  return { banner, url: /http:\/\/127\.0\.0\.1:\d+/.exec(banner)[0], stop };
}

test("api-server serves, and a port in use is refused unless the webserver may move", async () => {
  const { banner, url } = await daemon("api-server");
  expect(banner).toContain("There is no user yet");
  expect((await fetch(`${url}/auth/options`)).status).toBe(200);
  const port = Number(new URL(url).port);
  expect(await fails(`webserver -p ${port}`)).toContain(`Port ${port} on 127.0.0.1 is in use`);
  expect(await fails(["webserver", "-H", ""], 2)).toContain("Give an address");

  const moved = await webPart({ host: "127.0.0.1", port }, { mayMove: true }).started(site.settings as any);
  onTestFinished(moved.stop);
  expect(moved.port).toBeGreaterThan(port);
  expect(moved.baseUrl).toBe(`http://127.0.0.1:${moved.port}`);
});

test("standalone shows admin's password once and in no log, and its tasks link to its port", async () => {
  await site.define(`dag("links", {}, () => { task("link", () => context().logUrl)(); });`);
  const first = await daemon("standalone");
  const password = /password (\w{24})/.exec(first.banner)[1];
  const body = new URLSearchParams({ username: "admin", password });
  expect((await fetch(`${first.url}/auth/token`, { method: "POST", body })).status).toBe(201);
  expect((await site.results(await site.run("links"))).link).toContain(`${first.url}/dags/links/`);
  await first.stop();

  const { banner } = await daemon("standalone");
  expect(banner).toContain("users reset-password -u admin");
  expect(banner + readFileSync(site.path(".millrace/standalone.log"), "utf8")).not.toContain(password);
});
