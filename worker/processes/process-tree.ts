import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

/** Set in a guarded child's environment, so that its descendants can be found after they have left its tree. */
export const markerName = "MILLRACE_RUNNER";

/** How a guarded child's watchdog begins, by which it is known among that child's processes. */
export const watchdogWait = "read _ <&5";

interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  marker?: string;
  isZombie?: boolean;
}

function readProcFile(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "latin1");
  } catch {
    // It has ended, or is another user's.
    return "";
  }
}

function pidsOnLinux(): string[] {
  return readdirSync("/proc").filter((name) => /^\d+$/.test(name));
}

function listOnLinux(pids = pidsOnLinux()): ProcessRow[] {
  const markerPattern = new RegExp(`(?:^|\0)${markerName}=([^\0]*)`);
  return pids.map((pid) => {
    const stat = readProcFile(pid, "stat");
    // The command's name comes first, in parentheses, and may hold anything.
    const [state, parent, group] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const marker = markerPattern.exec(readProcFile(pid, "environ"))?.[1];
    return {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      marker,
      isZombie: state === "Z",
    };
  });
}

function listWithPs(): ProcessRow[] {
  return execFileSync("ps", ["-A", "-o", "pid=,ppid=,pgid="], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map((line) => {
      const [pid = 0, parent = 0, group = 0] = line.trim().split(/\s+/).map(Number);
      return { pid, parent, group };
    });
}

/**
 * For a guarded child: returns a check for whether any process that it starts from now on is still alive.
 * Only new processes are read, so it is cheap. Without /proc it finds none.
 */
export function watchOffspring(marker: string): () => boolean {
  if (process.platform !== "linux") return () => false;
  const older = new Set(pidsOnLinux());
  return () =>
    listOnLinux(pidsOnLinux().filter((pid) => !older.has(pid))).some(
      (row) =>
        !row.isZombie && (row.parent === process.pid || row.group === process.pid || row.marker === marker),
    );
}

export function signalProcess(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended already.
  }
}

/**
 * Kills a group leader's group, its descendants and whatever carries its marker.
 * Each is stopped when found, so that none can fork or be orphaned out of sight before the kill.
 * The watchdog stays awake and goes last, to finish the job if this process dies in between.
 */
export function killTree(leader: number, marker: string): void {
  const found = new Set<number>();
  const watchdogs = new Set<number>();
  const belongs = (row: ProcessRow): boolean =>
    row.group === leader || row.marker === marker || found.has(row.parent) || found.has(row.group);
  for (let known = -1; known < found.size;) {
    known = found.size;
    for (const row of process.platform === "linux" ? listOnLinux() : listWithPs()) {
      if (row.pid === process.pid || found.has(row.pid) || !belongs(row)) continue;
      found.add(row.pid);
      const isWatchdog =
        row.pid !== leader &&
        row.group === leader &&
        readProcFile(String(row.pid), "cmdline").includes(watchdogWait);
      if (isWatchdog) watchdogs.add(row.pid);
      else signalProcess(row.pid, "SIGSTOP");
    }
  }
  for (const pid of found) if (!watchdogs.has(pid)) signalProcess(pid, "SIGKILL");
  for (const pid of watchdogs) signalProcess(pid, "SIGKILL");
}
