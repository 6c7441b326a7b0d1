// The memory and CPU time of process trees, from Linux's /proc.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { readIfPresent } from "../../../db/client/cluster/home.ts";

interface Process {
  pid: number;
  parent: number;
  /** With those of its children that have ended. */
  ticks: number;
}

function readProcess(pid: number): Process[] {
  // The fields after the program's name, which may itself hold spaces.
  const fields = readIfPresent(`/proc/${pid}/stat`)
    ?.replace(/^.*\) /s, "")
    .split(" ")
    .map(Number);
  return fields ? [{ pid, parent: fields[1] ?? 0, ticks: sum(fields.slice(11, 15)) }] : [];
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

function treesOf(roots: { pid: number }[]): Process[] {
  const all = readdirSync("/proc").map(Number).filter(Number.isInteger).flatMap(readProcess);
  const found = all.filter(({ pid }) => roots.some((root) => root.pid === pid));
  for (const { pid } of found) found.push(...all.filter(({ parent }) => parent === pid));
  return found;
}

/** The proportional set size, which splits each shared page among those that share it. */
export function memoryMb(roots: { pid: number }[]): number {
  const kibibytes = treesOf(roots).map(({ pid }) =>
    Number(/^Pss:\s+(\d+)/m.exec(readIfPresent(`/proc/${pid}/smaps_rollup`) ?? "")?.[1] ?? 0),
  );
  return (sum(kibibytes) * 1024) / 1e6;
}

export function cpuMs(roots: { pid: number }[]): number {
  const ticksPerSecond = Number(execFileSync("getconf", ["CLK_TCK"], { encoding: "utf8" }));
  return (sum(treesOf(roots).map(({ ticks }) => ticks)) * 1000) / ticksPerSecond;
}

/** The percentage of one core that they take over the next while. */
export async function cpuPercent(roots: { pid: number }[], ms: number): Promise<number> {
  const before = cpuMs(roots);
  await sleep(ms);
  return ((cpuMs(roots) - before) * 100) / ms;
}
