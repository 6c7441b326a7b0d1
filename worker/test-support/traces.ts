import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { spawnSync } from "node:child_process";
import { expect } from "vitest";
import { eventually, type Installation } from "./installation.ts";

export function isAlive(pid: number) {
  return /^[^Z]/.test(
    spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout.trim(),
  );
}

export function allDie(pids: number[]) {
  return eventually(() => expect(pids.filter(isAlive)).toEqual([]));
}

/** Files by which tasks say what they did and wait for the test, apart from anything that the engine records. */
export function useTraces(installation: Installation) {
  const file = (name: string) => installation.path(`trace-${name}`);
  const read = (name: string) =>
    existsSync(file(name)) ? readFileSync(file(name), "utf8").split("\n").slice(0, -1) : [];

  return {
    file,
    read,
    /** Defines DAGs that can call `note(name, line)`, `gate(name)` and `hold(name, slots)`. */
    define: (code: string) =>
      installation.define(`
        import { setTimeout as sleep } from "node:timers/promises";
        import * as cp from "node:child_process";
        const file = (name) => ${JSON.stringify(file(""))} + name;
        const note = (name, line) => fs.appendFileSync(file(name), line + "\\n");
        const gate = async (name) => { while (!fs.existsSync(file(name + ".open"))) await sleep(10); };
        const hold = async (name, slots = 1) => { note(name, slots); await sleep(5); note(name, -slots); };
        ${code}`),
    open: (name: string) => writeFileSync(file(`${name}.open`), ""),
    /** Waits until there are exactly this many lines. */
    lines: (name: string, count: number) =>
      eventually(() => (expect(read(name)).toHaveLength(count), read(name))),
    /** The most slots that were held at once. */
    peak(name: string) {
      let held = 0;
      return Math.max(...read(name).map((change) => (held += Number(change))));
    },
  };
}
