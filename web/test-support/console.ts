import { AxeBuilder } from "@axe-core/playwright";
import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { buildConsole } from "../../scripts/console/build.ts";
import { launchChromium } from "../../scripts/console/chromium.ts";
import { eventually, useInstallation } from "../../worker/test-support/installation.ts";
import { passwordOf } from "../../worker/test-support/two-teams.ts";
import type { WebOptions } from "../api/context.ts";
import { startWebserver, type Webserver } from "../api/server.ts";

interface Visit extends BrowserContextOptions {
  /** Null opens the page without logging in. */
  as?: string | null;
  /** Console errors that the test provokes. Chromium logs one for each refused request. */
  expectedErrors?: RegExp;
}

/** An installation with a webserver, the built console, Chromium, and an Admin called `admin`. */
export function useConsole(parts?: Parameters<typeof useInstallation>[0], options: Partial<WebOptions> = {}) {
  const millrace = useInstallation(parts);
  let consoleFolder: string;
  let browser: Browser;
  let server: Webserver | undefined;
  let port = 0;

  const web = {
    origin: "",
    /** After `stop`, it comes back on the same port. */
    async start() {
      server = await startWebserver({
        ...millrace.settings,
        baseUrl: undefined,
        host: "127.0.0.1",
        port,
        consoleFolder,
        ...options,
      });
      port = server.port;
      web.origin = server.baseUrl;
    },
    async stop() {
      await server?.stop();
      server = undefined;
    },
  };

  /** Their password is `passwordOf(username)`. */
  async function addUser(username: string, ...roles: string[]) {
    await millrace.rows("select millrace.create_user($1, $2, $3)", [username, passwordOf(username), roles]);
  }

  /** A page in a fresh profile. The test fails if it logs an error, breaks the CSP or asks another origin. */
  async function open(path: string, { as = "admin", expectedErrors, ...settings }: Visit = {}) {
    const { origin } = web;
    const context = await browser.newContext({
      baseURL: origin,
      viewport: { width: 1440, height: 900 },
      locale: "en-GB",
      timezoneId: "UTC",
      reducedMotion: "reduce",
      ...settings,
    });
    const faults: string[] = [];
    context.setDefaultTimeout(30_000);
    context.on("weberror", (fault) => faults.push(String(fault.error().stack)));
    context.on("request", (request) => {
      const url = new URL(request.url());
      if (url.protocol !== "data:" && url.origin !== origin) faults.push(`Asked for ${url}`);
    });
    // A breach of the CSP is among these.
    context.on("console", (message) => {
      const text = `${message.text()} ${message.location().url}`;
      if (message.type() === "error" && !expectedErrors?.test(text)) faults.push(text);
    });
    onTestFinished(async () => {
      const seen = [...faults];
      await context.close();
      expect(seen).toEqual([]);
    });
    if (as !== null) {
      const data = { username: as, password: passwordOf(as) };
      expect((await context.request.post("/auth/login", { data, headers: { origin } })).status()).toBe(204);
    }
    const page = await context.newPage();
    await page.goto(path);
    return page;
  }

  beforeAll(async () => {
    [consoleFolder, browser] = await Promise.all([
      buildConsole(),
      launchChromium(),
      addUser("admin", "Admin"),
    ]);
    await web.start();
  }, 600_000);
  afterAll(async () => {
    await browser?.close();
    await web.stop();
  });
  return { millrace, web, open, addUser };
}

/** Waits until the element's visible text has this in it. */
export function shows(element: Locator, text: string | RegExp) {
  return eventually(async () => expect(await element.innerText()).toMatch(text));
}

/** Waits for the page to load its data, and fails on any serious or critical finding of axe. */
export async function expectAccessible(page: Page) {
  await page.locator("main").waitFor();
  await page.locator("[aria-busy=true]").first().waitFor({ state: "detached" });
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] })
    .analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(
    serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`)),
  ).toEqual([]);
}
