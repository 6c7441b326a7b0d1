import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { pidsBetween } from "./process-tree.ts";

test("new ids are listed only while they can't have come round", () => {
  const between = (lastPid: number, forks: number) =>
    pidsBetween({ lastPid: 500, forks: 10 }, { lastPid, forks });
  expect(between(502, 12)).toEqual(["501", "502"]);
  for (const [lastPid, forks] of [
    [502, 32_478],
    [301, 20],
    [500, 10],
    [502, 10],
    [NaN, 12],
    [502, NaN],
  ])
    expect(between(lastPid, forks)).toBeUndefined();
});

test.runIf(process.platform === "linux")("a new thread is not offspring, and a new process is", () => {
  const script = `
    import { spawn } from "node:child_process";
    import { Worker } from "node:worker_threads";
    import { watchOffspring } from ${JSON.stringify(new URL("process-tree.ts", import.meta.url))};
    const remain = watchOffspring("mark");
    new Worker("for (;;);", { eval: true });
    const withThread = remain();
    const child = spawn("sleep", ["100"]);
    console.log(JSON.stringify([withThread, remain()]));
    child.kill();
    process.exit();`;
  const { stdout } = spawnSync(process.execPath, ["--input-type=module", "-e", script], { detached: true });
  expect(JSON.parse(String(stdout))).toEqual([false, true]);
});
