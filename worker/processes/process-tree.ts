import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";

/** Set in a guarded child's environment, so that its descendants can be found after they have left its tree. */
export const markerName = "MILLRACE_RUNNER";

/** How a guarded child's watchdog begins, by which it is known among that child's processes. */
export const watchdogWait = "read _ <&5";

/** Far below the 32,768 ids that Linux has by default. */
const mostNewPids = 4096;

interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  marker?: string;
  isZombie?: boolean;
  isThread?: boolean;
}

function readProcFile(folder: string, file: string): string {
  try {
    return readFileSync(`/proc/${folder}/${file}`, "utf8");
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
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const [state, parent, group] = fields;
    const marker = markerPattern.exec(readProcFile(pid, "environ"))?.[1];
    return {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      marker,
      isZombie: state === "Z",
      // A thread has an id too, but no signal to send when it exits.
      isThread: fields[35] === "-1",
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

interface ForkMark {
  lastPid: number;
  /** Of the whole machine, since it started. */
  forks: number;
}

function markForks(): ForkMark {
  return {
    lastPid: parseInt(readProcFile("sys/kernel", "ns_last_pid")),
    forks: Number(/^processes (\d+)/m.exec(readProcFile(".", "stat"))?.[1]),
  };
}

/** Linux gives out ids in rising order. Undefined if they may have come round to the start, or it doesn't say. */
export function pidsBetween(before: ForkMark, after: ForkMark): string[] | undefined {
  const length = after.lastPid - before.lastPid;
  const isSure = [length, after.forks - before.forks].every((count) => count > 0 && count <= mostNewPids);
  return isSure ? Array.from({ length }, (_, index) => String(before.lastPid + 1 + index)) : undefined;
}

function isWatchdog({ pid, group }: ProcessRow, leader: number): boolean {
  return pid !== leader && group === leader && readProcFile(String(pid), "cmdline").includes(watchdogWait);
}

/**
 * For a guarded child: returns a check for whether any process that it starts from now on is still alive.
 * Where it can tell which processes are new it reads only those, and otherwise older ones count too. Without /proc
 * it finds none.
 */
export function watchOffspring(marker: string): () => boolean {
  if (process.platform !== "linux") return () => false;
  const before = markForks();
  return () => {
    const pids = pidsBetween(before, markForks())?.filter((pid) => existsSync(`/proc/${pid}`));
    return listOnLinux(pids).some(
      (row) =>
        (row.parent === process.pid || row.group === process.pid || row.marker === marker) &&
        !(row.isZombie || row.isThread || row.pid === process.pid || isWatchdog(row, process.pid)),
    );
  };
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
      if (isWatchdog(row, leader)) watchdogs.add(row.pid);
      else signalProcess(row.pid, "SIGSTOP");
    }
  }
  for (const pid of found) if (!watchdogs.has(pid)) signalProcess(pid, "SIGKILL");
  for (const pid of watchdogs) signalProcess(pid, "SIGKILL");
}
