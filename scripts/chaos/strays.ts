import { readdirSync, readFileSync } from "node:fs";
import { findLiveProcess } from "../../db/client/cluster/processes.ts";
import { folderVariable } from "./dags/record.ts";

function environmentOf(pid: number): string[] {
  try {
    return readFileSync(`/proc/${pid}/environ`, "utf8").split("\0");
  } catch {
    // It has ended, or is another user's.
    return [];
  }
}

/** This run's schedulers and workers and all that they started, known by a variable that they inherit. */
export function findProcessesOf(folder: string): { pid: number; commandLine: string }[] {
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > 0 && environmentOf(pid).includes(`${folderVariable}=${folder}`))
    .map((pid) => ({ pid, commandLine: findLiveProcess(pid)?.commandLine ?? "" }));
}
