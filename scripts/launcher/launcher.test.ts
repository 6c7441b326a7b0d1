// The real launcher in front of a stand-in CLI. An old Node is played by this one, told that it is v20.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { findLiveProcess, signalProcess } from "../../db/client/cluster/processes.ts";
import { root, shippedFiles } from "./layout.js";
import { isSupportedNode } from "./node-version.js";

const PATIENTLY = { timeout: 30_000, interval: 10 };
const AS_OLD_NODE = [
  "--import",
  'data:text/javascript,Object.defineProperty(process,"version",{value:"v20.0.0"})',
];
/** Plays the shell between npm and the launcher, which dies of a signal without passing it on. */
const BEHIND_SHELL = [
  "--eval",
  'child_process.spawn(process.execPath, process.argv.slice(1), { stdio: "inherit" })',
];
const STAND_IN = `
  const [mode, ...args] = process.argv.slice(2);
  if (mode === "listen") {
    process.on("SIGINT", () => console.log("SIGINT")).on("SIGTERM", () => setImmediate(process.exit, 0));
  }
  if (mode === "drain") process.on("SIGTERM", () => (console.log("SIGTERM"), setTimeout(process.exit, 1000)));
  console.log(JSON.stringify({ pid: process.pid, args }));
  if (mode === "exit") process.exit(7);
  while (mode === "spin");
  setInterval(() => {}, 1000);
`;

const installed = mkdtempSync(path.join(tmpdir(), "millrace launcher "));
for (const file of ["package.json", "scripts/launcher", "db/client/cluster/conda.js"]) {
  cpSync(path.join(root, file), path.join(installed, file), { recursive: true });
}
mkdirSync(path.join(installed, "dist/worker/cli"), { recursive: true });
writeFileSync(path.join(installed, "dist/worker/cli/main.js"), STAND_IN);
symlinkSync(process.execPath, path.join(installed, "node"));
afterAll(() => rmSync(installed, { recursive: true }));

async function launch(nodeOptions, args, env = {}) {
  const bin = path.join(installed, "scripts/launcher/millrace.js");
  const launcher = spawn(process.execPath, [...nodeOptions, bin, ...args], {
    detached: true,
    env: { PATH: installed, ...env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => signalProcess(-launcher.pid, "SIGKILL"));
  const closed = once(launcher, "close");
  let output = "";
  launcher.stdout.on("data", (chunk) => (output += chunk));
  await expect.poll(() => output, PATIENTLY).toContain("\n");
  const interrupts = () => output.match(/SIGINT/g)?.length ?? 0;
  return { launcher, closed, interrupts, output: () => output, cli: JSON.parse(output.split("\n")[0]) };
}

test("Node 22.18 and 24 onwards are supported", () => {
  const versions = ["v20.20.2", "v22.17.1", "v22.18.0", "v23.11.0", "v24.0.0", "v26.1.0"];
  expect(versions.filter(isSupportedNode)).toEqual(["v22.18.0", "v24.0.0", "v26.1.0"]);
});

test("on a supported Node the CLI runs in the launcher's own process", async () => {
  const { launcher, cli } = await launch([], ["exit"]);
  expect(cli.pid).toBe(launcher.pid);
});

test("from an old Node, arguments and the exit code pass through", async () => {
  const args = ["a b", "$(x)", "", "--help"];
  const { launcher, cli, closed } = await launch(AS_OLD_NODE, ["exit", ...args]);
  expect(cli.pid).not.toBe(launcher.pid);
  expect(cli.args).toEqual(args);
  expect(await closed).toEqual([7, null]);
});

test("the launcher dies of the signal that the CLI died of", async () => {
  const { launcher, closed } = await launch(AS_OLD_NODE, ["wait"]);
  launcher.kill("SIGTERM");
  expect(await closed).toEqual([null, "SIGTERM"]);
});

test.each([
  ["to the launcher alone", AS_OLD_NODE, {}, [1]],
  ["to the whole group", AS_OLD_NODE, {}, [-1]],
  ["to the group and repeated by npm", [], { npm_lifecycle_script: "millrace standalone" }, [-1, 1]],
])("an interrupt sent %s arrives once", async (_how, nodeOptions, env, signs) => {
  const { launcher, closed, interrupts } = await launch(nodeOptions, ["listen"], env);
  for (const sign of signs) process.kill(sign * launcher.pid, "SIGINT");
  await expect.poll(interrupts, PATIENTLY).toBeGreaterThan(0);
  launcher.kill("SIGTERM");
  expect(await closed).toEqual([0, null]);
  expect(interrupts()).toBe(1);
});

test.each([
  ["npm's shell alone", 1],
  ["the whole group, npm's shell included", -1],
])("SIGTERM to %s arrives once", async (_whom, sign) => {
  const env = { npm_lifecycle_event: "npx", npm_lifecycle_script: "millrace" };
  const { launcher, closed, output } = await launch(BEHIND_SHELL, ["drain"], env);
  process.kill(sign * launcher.pid, "SIGTERM");
  await closed;
  expect(output().match(/SIGTERM/g)).toHaveLength(1);
});

test("killing the launcher kills a CLI that is stuck in a loop", async () => {
  const { launcher, cli } = await launch(AS_OLD_NODE, ["spin"]);
  launcher.kill("SIGKILL");
  await expect.poll(() => findLiveProcess(cli.pid), PATIENTLY).toBeUndefined();
});

test("the build takes the scaffold and leaves out tests", () => {
  expect(shippedFiles()).toContain("worker/cli/scaffold/hello.ts");
  expect(shippedFiles().filter((file) => /\.test\.ts$|test-support|fixtures/.test(file))).toEqual([]);
});
