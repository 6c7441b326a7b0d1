import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, mkdtempSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import path from "node:path";
import { type Account, handOver } from "./account.ts";
import type { PostgresBinaries } from "./binaries.ts";
import { ClusterError } from "./error.ts";
import { type ClusterPaths, remember } from "./home.ts";
import { type Invocation, logSize, quoteLog, spawnProgram } from "./programs.ts";

/** The name of both the user and the database. */
export const DATABASE_NAME = "millrace";

const STAGING_PREFIX = "creating-";

/** In postgresql.conf rather than on the command line, so that ALTER SYSTEM can change it. */
const TUNING = `
# Millrace
max_connections = 200
shared_buffers = 256MB
work_mem = 16MB
maintenance_work_mem = 128MB
max_wal_size = 2GB
random_page_cost = 1.1
jit = off
log_checkpoints = off
`;

/** Makes the data folder aside and moves it into place, so that a half-made one is never taken for data. */
export async function createCluster(
  paths: ClusterPaths,
  binaries: PostgresBinaries,
  account: Account | undefined,
  durable: boolean,
): Promise<void> {
  await removeStagingFolders(paths);
  const staging = mkdtempSync(path.join(paths.folder, STAGING_PREFIX));
  try {
    const password = randomBytes(24).toString("hex");
    remember(paths.password, password);
    writeFileSync(path.join(staging, "password"), password, { mode: 0o600 });
    handOver(staging, account);

    const place = { folder: staging, account, log: paths.log };
    await run({ ...place, program: binaries.initdb, args: (folder) => initdbArgs(folder, durable) });
    appendFileSync(path.join(staging, "data", "postgresql.conf"), TUNING, { flush: durable });
    await run({
      ...place,
      program: binaries.postgres,
      args: (folder) => [
        "--single",
        "-D",
        `${folder}/data`,
        "--exit_on_error=on",
        `--fsync=${durable}`,
        "postgres",
      ],
      input: `create database ${DATABASE_NAME}\n`,
    });
    renameSync(path.join(staging, "data"), paths.data);
  } finally {
    await removeStagingFolders(paths);
  }
}

function initdbArgs(folder: string, durable: boolean): string[] {
  return [
    `--pgdata=${folder}/data`,
    `--username=${DATABASE_NAME}`,
    `--pwfile=${folder}/password`,
    "--auth=scram-sha-256",
    "--encoding=UTF8",
    // Byte order survives upgrades of the system's locales; upper() and ilike still know every letter.
    "--locale=C",
    `--lc-ctype=${process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8"}`,
    "--no-instructions",
    ...(durable ? [] : ["--no-sync"]),
  ];
}

async function run(invocation: Invocation): Promise<void> {
  const logStart = logSize(invocation.log);
  const [code] = (await once(spawnProgram(invocation), "exit")) as [number | null];
  if (code !== 0) {
    throw new ClusterError(`PostgreSQL could not create its data. ${quoteLog(invocation.log, logStart)}`);
  }
}

async function removeStagingFolders(paths: ClusterPaths): Promise<void> {
  for (const name of readdirSync(paths.folder).filter((entry) => entry.startsWith(STAGING_PREFIX))) {
    // The initdb of a killed owner may still be writing there; it gives up once its files are gone.
    await rm(path.join(paths.folder, name), { recursive: true, force: true, maxRetries: 10 });
  }
}
