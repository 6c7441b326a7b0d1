import { once } from "node:events";
import { existsSync, rmSync, statSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Account } from "./account.ts";
import type { PostgresBinaries } from "./binaries.ts";
import { ClusterError } from "./error.ts";
import { type ClusterPaths, readIfPresent, remember } from "./home.ts";
import { findLiveProcess, signalProcess } from "./processes.ts";
import { logSize, quoteLog, readLog, spawnProgram } from "./programs.ts";

export const LOOPBACK = "127.0.0.1";

const POLL_MS = 10;
const RETRY_MS = 100;
const RETRY_LIMIT_MS = 30_000;
const FAST_SHUTDOWN_LIMIT_MS = 60_000;

export interface Server {
  pid: number;
  birth: string;
  commandLine: string;
  port: number;
  /** "starting", "ready" or "stopping", or empty at the very beginning. */
  status: string;
}

export type ServerSettings = Record<string, string>;

/** The server that runs on this data folder, whoever started it. */
export function findServer(paths: ClusterPaths): Server | undefined {
  const lines = readIfPresent(pidFile(paths))?.split("\n");
  if (!lines) return undefined;
  const pid = Number(lines[0]);
  const live = findLiveProcess(pid);
  if (!live?.commandLine.includes(nameArgument(paths))) return undefined;
  return { pid, ...live, port: Number(lines[3]), status: lines[7]?.trim() ?? "" };
}

export function isAlive({ pid, birth }: Server): boolean {
  return findLiveProcess(pid)?.birth === birth;
}

/** Takes over the server that a killed owner left. One that is stopping or set up otherwise is let go. */
export async function adoptServer(
  paths: ClusterPaths,
  settings: ServerSettings,
): Promise<Server | undefined> {
  for (let server = findServer(paths); server; server = findServer(paths)) {
    if (server.status === "stopping" || !server.commandLine.includes(serverArgs(paths, settings).join(" "))) {
      await stopServer(server);
    } else if (server.status === "ready") {
      return server;
    }
    await sleep(POLL_MS);
  }
  return undefined;
}

/** Starts the server and waits until it takes connections, however long crash recovery needs. */
export async function startServer(
  paths: ClusterPaths,
  binaries: PostgresBinaries,
  account: Account | undefined,
  settings: ServerSettings,
): Promise<Server> {
  const deadline = Date.now() + RETRY_LIMIT_MS;
  let port = Number(readIfPresent(paths.lastPort)) || (await freePort());
  for (;;) {
    removeStalePidFile(paths);
    const logStart = logSize(paths.log);
    const child = spawnProgram({
      program: binaries.postgres,
      args: (folder) => ["-D", folder, "-p", String(port), ...serverArgs(paths, settings)],
      folder: paths.data,
      account,
      log: paths.log,
    });
    await once(child, "spawn");
    while (child.exitCode === null && child.signalCode === null) {
      const server = findServer(paths);
      if (server?.status === "ready") {
        remember(paths.lastPort, String(server.port));
        return server;
      }
      await sleep(POLL_MS);
    }

    const output = readLog(paths.log, logStart);
    const portTaken = output.includes("could not bind");
    // The children of a killed server take a moment to notice and leave.
    const predecessorLeaving = /pre-existing shared memory block|lock file .* already exists/.test(output);
    if (!(portTaken || predecessorLeaving) || Date.now() > deadline) {
      throw new ClusterError(`PostgreSQL did not start. ${quoteLog(paths.log, logStart)}`);
    }
    if (portTaken) port = await freePort();
    else await sleep(RETRY_MS);
  }
}

/** Shuts the server down. It ends only after all its children have. */
export async function stopServer(server: Server): Promise<void> {
  const deadline = Date.now() + FAST_SHUTDOWN_LIMIT_MS;
  askToStop(server);
  while (isAlive(server)) {
    // Immediate shutdown loses nothing that was committed; the next start replays the log.
    if (Date.now() > deadline) signalProcess(server.pid, "SIGQUIT");
    await sleep(POLL_MS);
  }
}

export function askToStop(server: Server): void {
  if (isAlive(server)) signalProcess(server.pid, "SIGINT");
}

function serverArgs(paths: ClusterPaths, settings: ServerSettings): string[] {
  return [
    `--listen_addresses=${LOOPBACK}`,
    "--unix_socket_directories=",
    ...Object.entries(settings).map(([name, value]) => `--${name}=${value}`),
    nameArgument(paths),
  ];
}

/** Marks the server's command line with its data folder, by a name that a move keeps and a copy doesn't. */
function nameArgument(paths: ClusterPaths): string {
  const { dev, ino } = statSync(paths.data);
  return `--cluster_name=${dev}.${ino}.millrace`;
}

function pidFile(paths: ClusterPaths): string {
  return path.join(paths.data, "postmaster.pid");
}

/**
 * PostgreSQL won't start if the id in the file now belongs to a zombie or to an unrelated process.
 * The file stays if it names a server that somebody started on this data by hand.
 */
function removeStalePidFile(paths: ClusterPaths): void {
  const [pid = "", dataFolder = ""] = readIfPresent(pidFile(paths))?.split("\n") ?? [];
  const commandLine = findLiveProcess(Math.abs(Number(pid)))?.commandLine ?? "";
  const startedByHand =
    /\bpost(gres|master)\b/.test(commandLine) &&
    !commandLine.includes("--cluster_name=") &&
    existsSync(dataFolder) &&
    statSync(dataFolder).ino === statSync(paths.data).ino;
  if (!startedByHand && !findServer(paths)) rmSync(pidFile(paths), { force: true });
}

async function freePort(): Promise<number> {
  const listener = createServer().listen(0, LOOPBACK);
  await once(listener, "listening");
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), "close");
  return port;
}
