import { existsSync, mkdirSync } from "node:fs";
import path from "node:path";
import { handOver, serverAccount } from "./account.ts";
import { findPostgresBinaries } from "./binaries.ts";
import { createCluster, DATABASE_NAME } from "./create.ts";
import { ClusterBusyError, ClusterError } from "./error.ts";
import {
  type ClusterPaths,
  clusterPaths,
  ensureHomeFolder,
  ignoreInGit,
  readIfPresent,
  remember,
} from "./home.ts";
import { takeOwnership } from "./ownership.ts";
import { rotateLog } from "./programs.ts";
import {
  adoptServer,
  askToStop,
  findServer,
  isAlive,
  LOOPBACK,
  type Server,
  type ServerSettings,
  startServer,
  stopServer,
} from "./server.ts";

export { findPostgresBinaries, findPsql, type PostgresBinaries } from "./binaries.ts";
export { ClusterError } from "./error.ts";
export { ensureHomeFolder } from "./home.ts";

const CRASH_CHECK_MS = 500;
const TURN_LIMIT_MS = 20_000;
/** Marks a server that stops when one command ends, so that no other comes to rely on it. */
const BORROWED = "millrace.borrowed";

export interface LocalClusterOptions {
  /** PostgreSQL settings for this start. With `fsync: "off"` the data is also created without syncing. */
  serverSettings?: ServerSettings;
  /** Called if the server ends before `stop()`. By default the message, which names the log, is printed. */
  onCrash?: (error: ClusterError) => void;
}

export interface LocalCluster {
  /** Connects to the database `millrace` as a superuser. */
  url: string;
  stop(): Promise<void>;
}

/** Runs the private PostgreSQL cluster of a home folder, creating it the first time. */
export async function startLocalCluster(
  homeFolder: string,
  { serverSettings = {}, onCrash = (error) => console.error(error.message) }: LocalClusterOptions = {},
): Promise<LocalCluster> {
  const paths = clusterPaths(homeFolder);
  ensureHomeFolder(homeFolder);
  mkdirSync(paths.folder, { recursive: true, mode: 0o700 });
  ignoreInGit(paths.folder);

  const releaseOwnership = await takeOwnership(paths);
  let server: Server | undefined;
  try {
    server = (await adoptServer(paths, serverSettings)) ?? (await openData(paths, serverSettings));
    return { url: connectionUrl(paths, server), stop: lookAfter(server, paths, onCrash, releaseOwnership) };
  } catch (error) {
    if (server) await stopServer(server);
    releaseOwnership();
    throw error;
  }
}

/** The URL of a home folder's cluster, if it is running, and not just for one command. */
export async function localClusterUrl(homeFolder: string): Promise<string | undefined> {
  const paths = clusterPaths(homeFolder);
  const server = findServer(paths);
  const isLasting = server?.status === "ready" && !server.commandLine.includes(`--${BORROWED}=`);
  return isLasting ? connectionUrl(paths, server) : undefined;
}

export function hasLocalCluster(homeFolder: string): boolean {
  return existsSync(clusterPaths(homeFolder).data);
}

/** The cluster for one command: the one that is running, or else one that runs until `stop()`. */
export function borrowLocalCluster(homeFolder: string): Promise<LocalCluster> {
  return takeTurn(
    homeFolder,
    async () => {
      const url = await localClusterUrl(homeFolder);
      if (url) return { url, stop: async () => undefined };
      return startLocalCluster(homeFolder, { serverSettings: { [BORROWED]: "on" } });
    },
    false,
  );
}

/** Starts the cluster as `startLocalCluster` does, but first lets commands that have borrowed it finish. */
export function hostLocalCluster(homeFolder: string, options: LocalClusterOptions): Promise<LocalCluster> {
  return takeTurn(homeFolder, () => startLocalCluster(homeFolder, options), true);
}

async function takeTurn(
  homeFolder: string,
  open: () => Promise<LocalCluster>,
  mustOwn: boolean,
): Promise<LocalCluster> {
  const deadline = Date.now() + TURN_LIMIT_MS;
  for (;;) {
    try {
      return await open();
    } catch (error) {
      if (!(error instanceof ClusterBusyError) || Date.now() > deadline) throw error;
      if (mustOwn && (await localClusterUrl(homeFolder))) throw error;
    }
  }
}

async function openData(paths: ClusterPaths, settings: ServerSettings): Promise<Server> {
  const account = serverAccount(paths.data);
  const binaries = await findPostgresBinaries({
    major: Number(readIfPresent(path.join(paths.data, "PG_VERSION"))) || undefined,
    lastFolder: readIfPresent(paths.lastBinaries),
    account,
  });
  rotateLog(paths.log);
  if (!existsSync(paths.data)) await createCluster(paths, binaries, account, settings.fsync !== "off");
  handOver(paths.data, account);
  remember(paths.lastBinaries, binaries.folder);
  return startServer(paths, binaries, account, settings);
}

/** Reports a crash, stops the server if this process exits first, and returns the function that stops it. */
function lookAfter(
  server: Server,
  paths: ClusterPaths,
  onCrash: (error: ClusterError) => void,
  releaseOwnership: () => void,
): () => Promise<void> {
  const crashCheck = setInterval(() => {
    if (isAlive(server)) return;
    clearInterval(crashCheck);
    onCrash(new ClusterError(`PostgreSQL stopped unexpectedly. Its log is ${paths.log}`));
  }, CRASH_CHECK_MS);
  const onExit = (): void => askToStop(server);
  process.on("exit", onExit);

  return async () => {
    clearInterval(crashCheck);
    await stopServer(server);
    process.off("exit", onExit);
    releaseOwnership();
  };
}

function connectionUrl(paths: ClusterPaths, { port }: Server): string {
  const password = readIfPresent(paths.password);
  if (!password) {
    throw new ClusterError(
      `${paths.password} is missing. Restore it, or delete ${paths.folder} to start empty.`,
    );
  }
  // An explicit sslmode keeps a PGSSLMODE meant for other servers from applying here.
  return `postgres://${DATABASE_NAME}:${encodeURIComponent(password)}@${LOOPBACK}:${port}/${DATABASE_NAME}?sslmode=disable`;
}
