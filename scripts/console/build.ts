// Builds the console into dist/console, unless these very sources have been built before.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { lock } from "proper-lockfile";
import { root, shippedFiles } from "../launcher/layout.js";
import { licensesFor } from "./licenses.ts";

const builds = path.join(root, "node_modules/.cache/millrace-console");
const shipped = path.join(root, "dist/console");
const keptForMs = 3_600_000;

const consoleSources = (): string[] => shippedFiles(["web/app", "web/data", "web/features", "web/ui"]);

function hashInputs(): string {
  const hash = createHash("sha256");
  for (const file of ["package-lock.json", "web/next.config.js", ...consoleSources()]) {
    if (!file.endsWith(".d.ts")) hash.update(`\0${file}\0`).update(fs.readFileSync(path.join(root, file)));
  }
  return hash.digest("hex").slice(0, 16);
}

async function runNext(destination: string): Promise<void> {
  console.error("Building the console");
  const next = spawn(process.execPath, [path.join(root, "node_modules/next/dist/bin/next"), "build"], {
    cwd: path.join(root, "web"),
    env: { ...process.env, NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" },
    stdio: ["ignore", "pipe", "pipe"],
  });
  let output = "";
  for (const stream of [next.stdout, next.stderr])
    stream.on("data", (text: Buffer) => (output += String(text)));
  await once(next, "close");
  if (next.exitCode !== 0) throw new Error(`The console did not build:\n${output}`);
  const licenses = licensesFor(consoleSources().map((file) => path.join(root, file)));
  fs.writeFileSync(path.join(root, "web/out/third-party-licenses.txt"), licenses);
  fs.renameSync(path.join(root, "web/out"), destination);
}

function dropUnusedBuilds(): void {
  for (const name of fs.readdirSync(builds)) {
    const folder = path.join(builds, name);
    if (fs.statSync(folder).mtimeMs < Date.now() - keptForMs) fs.rmSync(folder, { recursive: true });
  }
}

/** Returns a copy of the build that later builds leave alone, so that it can be served while others are made. */
export async function buildConsole(): Promise<string> {
  fs.mkdirSync(builds, { recursive: true });
  const release = await lock(builds, {
    stale: 30_000,
    retries: { retries: 2400, factor: 1, minTimeout: 250 },
  });
  try {
    const folder = path.join(builds, hashInputs());
    if (!fs.existsSync(folder)) await runNext(folder);
    fs.utimesSync(folder, new Date(), new Date());
    dropUnusedBuilds();
    fs.rmSync(shipped, { recursive: true, force: true });
    fs.cpSync(folder, shipped, { recursive: true });
    return folder;
  } finally {
    await release();
  }
}

if (process.argv[1] === import.meta.filename) {
  await buildConsole().catch((error: Error) => {
    console.error(error.message);
    if (!process.argv.includes("--optional")) process.exitCode = 1;
  });
}
