import { existsSync } from "node:fs";
import { mkdir, mkdtemp, realpath, rename, rm } from "node:fs/promises";
import path from "node:path";
import type { Db } from "../../db/client/connect.ts";
import { type DataFile, layoutOf, type UnpackedVersion, writeCode, writeData } from "./layout.ts";
import { pruneCache } from "./prune-cache.ts";

export type { UnpackedVersion };

/** By root, so that many tasks starting at once fetch their bundle once. */
const unpacking = new Map<string, Promise<void>>();

const PRUNE_EVERY_MS = 3_600_000;
let prunedAt = -Infinity;

/** The cache grows only here. Pruning that fails, as when two processes race, is left to the next time. */
function pruneNowAndThen(db: Db, cacheFolder: string): void {
  if (performance.now() - prunedAt < PRUNE_EVERY_MS) return;
  prunedAt = performance.now();
  pruneCache(db, cacheFolder).catch(() => undefined);
}

interface StoredBundle {
  code: Buffer;
  data: DataFile[];
}

function findVersion(
  db: Db,
  versionKey: number,
): Promise<{ dagId: string; bundleHash: string; filename: string }> {
  return db
    .selectFrom("millrace_engine.dag_versions as version")
    .innerJoin("millrace_engine.dags as dag", "dag.dag_key", "version.dag_key")
    .innerJoin("millrace_engine.bundles as bundle", "bundle.bundle_hash", "version.bundle_hash")
    .select(["dag.dag_id as dagId", "bundle.bundle_hash as bundleHash", "bundle.filename"])
    .where("version.version_key", "=", versionKey)
    .executeTakeFirstOrThrow(() => new Error(`There is no DAG version with the key ${versionKey}.`));
}

async function readBundle(db: Db, bundleHash: string, filename: string): Promise<StoredBundle> {
  const files = await db
    .selectFrom("millrace_engine.bundle_files as file")
    .innerJoin("millrace_engine.contents as stored", "stored.content_hash", "file.content_hash")
    .select(["file.role", "file.path", "file.is_executable as isExecutable", "stored.content"])
    .where("file.bundle_hash", "=", bundleHash)
    .where("file.role", "<>", "source")
    .execute();
  const code = files.find((file) => file.role === "code");
  if (!code) throw new Error(`The stored code of ${filename} is gone, since its DAG was deleted.`);
  return { code: code.content, data: files.filter((file) => file.role === "data") };
}

/** A version's code and files as they were stored, whatever tasks have since written beside the unpacked ones. */
export async function readVersion(db: Db, versionKey: number): Promise<StoredBundle & { filename: string }> {
  const { bundleHash, filename } = await findVersion(db, versionKey);
  return { filename, ...(await readBundle(db, bundleHash, filename)) };
}

/** Builds the tree beside its place and then renames it, so that nobody sees half of it. */
async function unpackBundle(db: Db, bundleHash: string, filename: string, root: string): Promise<void> {
  const { code, data } = await readBundle(db, bundleHash, filename);
  const draft = await mkdtemp(`${root}.draft-`);
  try {
    await writeCode(draft, code);
    await writeData(draft, filename, data);
    await clearRemains(root);
    await rename(draft, root);
  } catch (error) {
    // Otherwise another worker got there first, with the same files.
    if (!existsSync(layoutOf(root).codeFile)) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

/** A cleaner of temporary files may have taken a tree's old files and left its folders. */
async function clearRemains(root: string): Promise<void> {
  if (existsSync(root) && !existsSync(layoutOf(root).codeFile))
    await rm(root, { recursive: true, force: true });
}

/** Puts a version's code and files in the cache, under the hash of their content, unless they are there. */
export async function unpackVersion(
  db: Db,
  versionKey: number,
  cacheFolder: string,
): Promise<UnpackedVersion> {
  const { dagId, bundleHash, filename } = await findVersion(db, versionKey);
  await mkdir(cacheFolder, { recursive: true });
  const root = path.join(await realpath(cacheFolder), bundleHash);
  if (!existsSync(layoutOf(root).codeFile) && !unpacking.has(root)) {
    pruneNowAndThen(db, cacheFolder);
    unpacking.set(
      root,
      unpackBundle(db, bundleHash, filename, root).finally(() => unpacking.delete(root)),
    );
  }
  await unpacking.get(root);
  return { dagId, ...layoutOf(root) };
}
