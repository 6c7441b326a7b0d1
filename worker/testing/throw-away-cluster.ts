// A migrated PostgreSQL cluster in a temporary folder, which goes when this process does, however that ends.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { constants, existsSync } from "node:fs";
import { cp, mkdir, mkdtemp, readdir, realpath, rename, rm, stat, utimes } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { cacheFolder } from "../../db/client/cluster/conda.js";
import { clusterPaths } from "../../db/client/cluster/home.ts";
import { findPostgresBinaries, startLocalCluster } from "../../db/client/cluster/index.ts";
import { migrate } from "../../db/client/migrator/migrate.ts";
import { readCode, readMigrations } from "../../db/client/migrator/sources.ts";

export interface ThrowAwayCluster {
  url: string;
  homeFolder: string;
  remove(): Promise<void>;
}

const serverSettings = { fsync: "off", full_page_writes: "off", shared_buffers: "32MB", autovacuum: "off" };
const UNUSED_TEMPLATE_MS = 3_600_000;

// It blocks on a pipe that only this process holds open. A server that is still starting ends when its files go.
const janitorScript = `
  read _
  server=$(head -n 1 "$1/postmaster.pid") && kill -QUIT "$server" &&
    for _ in $(seq 100); do [ -e "$1/postmaster.pid" ] && sleep 0.02; done
  rm -rf "$0" || { sleep 1; rm -rf "$0"; }`;

/** Where the data of a cluster that this build has migrated is kept, since copying it is far quicker than making it. */
async function templateFolder(): Promise<string> {
  const { folder, major } = await findPostgresBinaries();
  const hashes = [...readMigrations(), ...readCode()].map((file) => file.hash);
  const name = createHash("sha256")
    .update([folder, major, ...hashes].join())
    .digest("hex");
  return path.join(cacheFolder(), "test-clusters", name.slice(0, 24));
}

function copy(from: string, to: string): Promise<void> {
  return cp(from, to, { recursive: true, mode: constants.COPYFILE_FICLONE });
}

async function keepAsTemplate(cluster: string, template: string): Promise<void> {
  const shelf = path.dirname(template);
  await mkdir(path.dirname(shelf), { recursive: true });
  await mkdir(shelf, { recursive: true, mode: 0o700 });
  for (const old of (await readdir(shelf)).map((name) => path.join(shelf, name))) {
    if (Date.now() - (await stat(old)).mtimeMs > UNUSED_TEMPLATE_MS) await rm(old, { recursive: true });
  }
  const draft = await mkdtemp(`${template}.draft-`);
  try {
    await copy(cluster, draft);
    await rename(draft, template);
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

async function prepareData(homeFolder: string): Promise<void> {
  const paths = clusterPaths(homeFolder);
  const template = await templateFolder();
  if (existsSync(template)) {
    await utimes(template, new Date(), new Date());
    await copy(template, paths.folder);
  } else {
    const cluster = await startLocalCluster(homeFolder, { serverSettings });
    await migrate(cluster.url).finally(() => cluster.stop());
    // The cache may be read-only, another process may have filled it first, or the SQL may have been edited meanwhile.
    if (template === (await templateFolder()))
      await keepAsTemplate(paths.folder, template).catch(() => undefined);
  }
  await rm(paths.lastPort, { force: true });
}

export async function startThrowAwayCluster(): Promise<ThrowAwayCluster> {
  const homeFolder = await realpath(await mkdtemp(path.join(tmpdir(), "millrace-testing-")));
  const janitor = spawn("/bin/sh", ["-c", janitorScript, homeFolder, clusterPaths(homeFolder).data], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const isGone = once(janitor, "exit");
  const sweepUp = async (): Promise<void> => {
    janitor.stdin.end();
    await isGone;
  };
  try {
    await prepareData(homeFolder);
    const cluster = await startLocalCluster(homeFolder, { serverSettings });
    return { url: cluster.url, homeFolder, remove: () => cluster.stop().finally(sweepUp) };
  } catch (error) {
    await sweepUp();
    throw error;
  }
}
