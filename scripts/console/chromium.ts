import { existsSync } from "node:fs";
import { type Browser, chromium } from "playwright-core";
import { findOnPath } from "../../db/client/cluster/conda.js";

const onMac = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

export function findChromium(): string | undefined {
  const onPath = ["chromium", "chromium-browser", "google-chrome"].map((name) => findOnPath(name));
  return [process.env.CHROME_BIN, ...onPath, onMac].find((file) => file && existsSync(file));
}

export function launchChromium(): Promise<Browser> {
  const executablePath = findChromium();
  if (!executablePath) throw new Error("Install Chromium or Chrome, or set CHROME_BIN to its path.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
