import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";

/** The cluster's files inside a home folder. */
export interface ClusterPaths {
  folder: string;
  data: string;
  owners: string;
  password: string;
  lastPort: string;
  lastBinaries: string;
  log: string;
}

export function clusterPaths(homeFolder: string): ClusterPaths {
  const folder = path.resolve(homeFolder, "postgres");
  return {
    folder,
    data: path.join(folder, "data"),
    owners: path.join(folder, "owners"),
    password: path.join(folder, "password"),
    lastPort: path.join(folder, "port"),
    lastBinaries: path.join(folder, "binaries"),
    log: path.join(folder, "server.log"),
  };
}

/** Creates the home folder, private and hidden from git. Call it before writing anything there. */
export function ensureHomeFolder(homeFolder: string): void {
  mkdirSync(homeFolder, { recursive: true, mode: 0o700 });
  // A folder that already holds somebody's files must not vanish from their repository.
  if (path.basename(homeFolder) === ".millrace" || readdirSync(homeFolder).length === 0)
    ignoreInGit(homeFolder);
}

export function ignoreInGit(folder: string): void {
  const file = path.join(folder, ".gitignore");
  if (!existsSync(file)) writeFileSync(file, "*\n");
}

export function readIfPresent(file: string): string | undefined {
  try {
    return readFileSync(file, "utf8").trim();
  } catch (error) {
    // ESRCH is how /proc reports a process that ended during the read.
    if (["ENOENT", "ESRCH"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

/** Writes a private one-line file, whole or not at all. */
export function remember(file: string, text: string): void {
  if (readIfPresent(file) === text) return;
  writeFileSync(`${file}.new`, `${text}\n`, { mode: 0o600, flush: true });
  renameSync(`${file}.new`, file);
}
