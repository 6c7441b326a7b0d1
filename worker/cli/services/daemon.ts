import { spawn } from "node:child_process";
import { mkdirSync, openSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { ensureHomeFolder, readIfPresent } from "../../../db/client/cluster/home.ts";
import { findLiveProcess } from "../../../db/client/cluster/processes.ts";
import { logSize, readLog } from "../../../db/client/cluster/programs.ts";
import { EXIT_FAILURE } from "../terminal/failure.ts";
import { say } from "../terminal/streams.ts";

/** Tells the background process, which has the same arguments, that it is the one, and where its pid file is. */
const PID_FILE_VARIABLE = "MILLRACE_DAEMON_PID_FILE";

export interface DaemonFlags {
  daemon?: boolean;
  pid?: string;
  stdout?: string;
  stderr?: string;
  logFile?: string;
}

/** The pid file, if this process was put in the background. Tasks don't inherit the answer. */
export function takeDaemonRole(): string | undefined {
  const pidFile = process.env[PID_FILE_VARIABLE];
  delete process.env[PID_FILE_VARIABLE];
  return pidFile;
}

/** Keeps this process's id in a file until it ends. A file left by a killed process is replaced. */
export function holdPidFile(file: string, name: string): void {
  const holder = Number(readIfPresent(file));
  if (holder !== process.pid && findLiveProcess(holder)?.commandLine.includes(` ${name}`)) {
    throw new Error(
      `A ${name} is already running (process ${holder}, from ${file}). Stop it, or give another --pid.`,
    );
  }
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, `${process.pid}\n`);
  process.on("exit", () => rmSync(file, { force: true }));
}

/** Hands the banner to the command that is waiting in `startDaemon`. */
export function reportReady(banner: string[]): void {
  process.send?.(banner, () => process.connected && process.disconnect?.());
}

function openForAppending(file: string): number {
  mkdirSync(path.dirname(file), { recursive: true });
  return openSync(file, "a", 0o600);
}

/** Runs this command again in the background, and returns once it is ready or has failed. */
export async function startDaemon(name: string, flags: DaemonFlags, homeFolder: string): Promise<void> {
  ensureHomeFolder(homeFolder);
  const usualLog = path.join(homeFolder, `${name}.log`);
  const { stdout = usualLog, stderr = usualLog, pid = path.join(homeFolder, `${name}.pid`) } = flags;
  const logStart = logSize(stderr);
  const child = spawn(process.execPath, [...process.execArgv, ...process.argv.slice(1)], {
    detached: true,
    stdio: ["ignore", openForAppending(stdout), openForAppending(stderr), "ipc"],
    env: { ...process.env, [PID_FILE_VARIABLE]: path.resolve(pid) },
  });
  const banner = await new Promise<string[] | undefined>((resolve, reject) => {
    child.once("message", (lines) => resolve(lines as string[]));
    child.once("exit", () => resolve(undefined));
    child.once("error", reject);
  });
  if (!banner) {
    process.stderr.write(readLog(stderr, logStart) || `error: The ${name} ended before it was ready.\n`);
    process.exitCode = EXIT_FAILURE;
    return;
  }
  child.unref();
  banner.forEach(say);
  say(`Running in the background; \`kill ${child.pid}\` stops it. Its log is ${flags.logFile ?? stderr}`);
}
