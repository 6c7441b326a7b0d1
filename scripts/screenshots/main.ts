import { once } from "node:events";
import path from "node:path";
import { Command, Option } from "commander";
import type { BrowserContextOptions } from "playwright-core";
import { buildConsole } from "../console/build.ts";
import { launchChromium } from "../console/chromium.ts";
import { startDemo } from "./demo.ts";

const desktop = { viewport: { width: 1440, height: 900 }, locale: "en-GB", timezoneId: "UTC" };
const looks: Record<string, BrowserContextOptions> = {
  light: desktop,
  dark: { ...desktop, colorScheme: "dark" },
  ja: { ...desktop, locale: "ja-JP", timezoneId: "Asia/Tokyo" },
  phone: { ...desktop, viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true },
};

const command = new Command("npm run screenshots --")
  .description("Photographs the console of a throw-away installation.")
  .argument("[paths...]", "pages; :run is a run of orders_etl, and :failed a failed run of invoice_export")
  .option("--out <folder>", "where the pictures go", "screenshots")
  .addOption(new Option("--looks <names...>").choices(Object.keys(looks)).default(Object.keys(looks)))
  .option("--stay", "keep serving until Ctrl-C")
  .parse();
const options = command.opts<{ out: string; looks: string[]; stay?: true }>();
const pages = command.args.length > 0 ? command.args : ["/", "/dags"];

const stops: (() => unknown)[] = [];
try {
  const { origin, login, runId, failedRunId } = await startDemo(await buildConsole(), stops);
  const browser = await launchChromium();
  stops.push(() => browser.close());
  for (const look of options.looks) {
    const page = await browser.newPage({ ...looks[look], baseURL: origin, reducedMotion: "reduce" });
    page.on("pageerror", (error) => console.error(error));
    page.on("console", (message) => message.type() === "error" && console.error(message.text()));
    await page.request.post("/auth/login", { data: login, headers: { origin } });
    for (const address of pages) {
      await page.goto(
        address
          .replace(":run", encodeURIComponent(runId))
          .replace(":failed", encodeURIComponent(failedRunId)),
      );
      await page.locator("main").waitFor();
      await page.locator("[aria-busy=true]").first().waitFor({ state: "detached" });
      const file = path.resolve(options.out, `${address.match(/\w+/g)?.join("-") ?? "home"}.${look}.png`);
      await page.screenshot({ path: file, fullPage: true, animations: "disabled" });
      console.log(file);
    }
    await page.close();
  }
  if (options.stay) {
    await browser.close();
    console.log(`Serving ${origin} for ${login.username}, with the password ${login.password}`);
    await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  }
} finally {
  for (const stop of stops.reverse()) await stop();
}
