// Times the console's largest pages in Chromium. See docs/console.md.
import type { Browser, BrowserContextOptions } from "playwright-core";
import { buildConsole } from "../../console/build.ts";
import { launchChromium } from "../../console/chromium.ts";
import { median, percentile } from "../results/statistics.ts";
import { tableOf } from "../results/table.ts";
import { type Setting, startSite } from "./installation.ts";
import { timeFrames, timeLoad } from "./measure.ts";
import { type Subject, subjects } from "./pages.ts";

const viewport = { width: 1440, height: 900 };

function describeLoads(timesMs: number[]): string {
  const show = (ms: number): string => (Math.round(ms / 10) * 10).toLocaleString("en");
  return `${show(median(timesMs))} ms (${show(Math.min(...timesMs))}–${show(Math.max(...timesMs))})`;
}

function describeFrames(timesMs: number[]): string[] {
  if (timesMs.length === 0) return ["", ""];
  return [median(timesMs), percentile(timesMs, 95)].map((ms) => `${ms.toFixed(0)} ms`);
}

/** Each round takes a new browser profile, and opens the page twice in it. */
async function rowFor(
  subject: Subject,
  browser: Browser,
  profile: BrowserContextOptions,
  rounds: number,
): Promise<string[]> {
  const [cold, warm, frames]: [number[], number[], number[]] = [[], [], []];
  for (let round = 1; round <= rounds; round++) {
    const page = await browser.newPage(profile);
    cold.push(await timeLoad(page, subject));
    warm.push(await timeLoad(page, subject));
    if (round === rounds && subject.motion) frames.push(...(await timeFrames(page, subject.motion)));
    await page.close();
  }
  return [subject.title, describeLoads(cold), describeLoads(warm), ...describeFrames(frames)];
}

export async function benchConsole(setting: Setting, rounds: number): Promise<string> {
  await buildConsole();
  const browser = await launchChromium();
  setting.cleanUps.push(() => browser.close());
  const { origin, login } = await startSite(setting);
  const visitor = await browser.newContext({ baseURL: origin });
  await visitor.request.post("/auth/login", { data: login, headers: { origin }, failOnStatusCode: true });
  const profile = { baseURL: origin, viewport, locale: "en-GB", storageState: await visitor.storageState() };

  const rows: string[][] = [];
  for (const subject of subjects) rows.push(await rowFor(subject, browser, profile, rounds));
  return [
    `Chromium ${browser.version()} at ${viewport.width}×${viewport.height}, without a GPU, on the same machine.`,
    "A load lasts from navigation until the content is drawn. At 60 frames a second, a frame takes 17 ms.\n",
    tableOf(["Page", "Load, empty cache", "Load, warm cache", "Median frame", "p95 frame"], rows),
  ].join("\n");
}
