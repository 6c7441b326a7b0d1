// A process id alone proves nothing: ids are reused, and in a container the dead often stay as zombies.
import { spawnSync } from "node:child_process";
import { readIfPresent } from "./home.ts";

export interface LiveProcess {
  /** Differs between two processes that had the same id. */
  birth: string;
  commandLine: string;
}

export function findLiveProcess(pid: number): LiveProcess | undefined {
  if (!(pid > 0)) return undefined;
  return process.platform === "linux" ? readProc(pid) : askPs(pid);
}

function readProc(pid: number): LiveProcess | undefined {
  const stat = readIfPresent(`/proc/${pid}/stat`);
  if (!stat) return undefined;
  // After the name in brackets come the state and, 19 fields on, the start time: see proc_pid_stat(5).
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  if (fields[0] === "Z" || fields[0] === "X") return undefined;
  return {
    birth: `${readIfPresent("/proc/sys/kernel/random/boot_id")} ${fields[19]}`,
    commandLine: readIfPresent(`/proc/${pid}/cmdline`)?.replaceAll("\0", " ") ?? "",
  };
}

function askPs(pid: number): LiveProcess | undefined {
  const { stdout } = spawnSync("/bin/ps", ["-ww", "-o", "state=,lstart=,command=", "-p", String(pid)], {
    encoding: "utf8",
    env: { LC_ALL: "C", TZ: "UTC" },
  });
  const [, state, birth, commandLine = ""] = /^\s*(\S+)\s+(.+?:\d\d \d{4})\s+(.*)/.exec(stdout) ?? [];
  return birth && !state?.startsWith("Z") ? { birth, commandLine } : undefined;
}

/** Sends a signal to a process that may have just ended. */
export function signalProcess(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
}
