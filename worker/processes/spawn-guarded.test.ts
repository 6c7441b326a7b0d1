import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { eventually } from "../../db/test-support/database.ts";
import { signalProcess } from "./process-tree.ts";

function isAlive(pid: number) {
  try {
    return !readFileSync(`/proc/${pid}/stat`, "utf8").includes(") Z");
  } catch {
    return false;
  }
}

test("a child ends although its parent dies between stopping and killing it", async () => {
  const parent = `
    import { spawnGuarded } from ${JSON.stringify(new URL("spawn-guarded.ts", import.meta.url))};
    const kill = process.kill.bind(process);
    process.kill = (pid, signal) => kill(signal === "SIGKILL" ? process.pid : pid, signal);
    const child = spawnGuarded(new URL(${JSON.stringify(new URL("../runner/main", import.meta.url))}), {
      cwd: "/", args: ["{}"], onOutput() {}, onEnd() {},
      onMessage() {
        console.log(String(child.pid));
        child.kill();
      },
    });`;
  const { stdout, signal } = spawnSync(process.execPath, ["--input-type=module", "-e", parent]);
  const pid = parseInt(String(stdout));
  expect([signal, pid > 1]).toEqual(["SIGKILL", true]);
  onTestFinished(() => signalProcess(-pid, "SIGKILL"));
  await eventually(() => expect(isAlive(pid)).toBe(false));
});
