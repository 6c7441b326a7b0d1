// Transfers between a store and the worker's disk.
import { randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { lstat, mkdir, open, realpath, rename, rm, stat } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import type { OptionSpec } from "../../index.ts";
import { below, forEachAtOnce, type Place } from "./places.ts";
import { OBJECTS_AT_ONCE } from "./transfer.ts";
import type { ContentOptions } from "./types.ts";

/** Gives the object's URL. */
export async function uploadFile(file: string, to: Place, options?: ContentOptions): Promise<string> {
  const handle = await open(file);
  try {
    const facts = await handle.stat();
    if (!facts.isFile()) throw new Error(`${file} is not a file.`);
    const { size } = facts;
    await to.store.write(to.bucket, to.key, handle.createReadStream(), { ...options, size });
    const url = to.store.url(to.bucket, to.key);
    console.log(`Uploaded ${file} to ${url} (${size} bytes).`);
    return url;
  } finally {
    await handle.close();
  }
}

/** The file appears, or is replaced, only when it is whole. It is no more readable than the one it replaces. */
async function downloadFile({ store, bucket, key }: Place, file: string): Promise<string> {
  const mode = (await stat(file).catch(() => undefined))?.mode;
  const { body } = await store.open(bucket, key);
  const partial = path.join(path.dirname(file), `.${randomUUID()}.partial`);
  try {
    await pipeline(body, createWriteStream(partial, { flush: true, mode: mode && mode & 0o777 }));
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
  console.log(`Downloaded ${store.url(bucket, key)} to ${file}.`);
  return file;
}

/** Makes the folders for a key under `root`. Whoever can write to the bucket chooses the key, so it is not trusted. */
async function pathWithin(root: string, name: string, url: string): Promise<string> {
  const steps = name.split("/");
  if (steps.some((step) => /^\.{0,2}$|[\\\0]/.test(step))) {
    throw new Error(`${url} can't be saved under ${root}: its key has "..", ".", "//" or "\\" in it.`);
  }
  let folder = root;
  for (const step of steps.slice(0, -1)) {
    folder = path.join(folder, step);
    await mkdir(folder, { recursive: true });
    if ((await lstat(folder)).isSymbolicLink()) {
      throw new Error(`${url} can't be saved under ${root}: ${folder} is a link.`);
    }
  }
  return path.join(root, ...steps);
}

/** One object into a file, or many into a folder. */
export interface DownloadOptions {
  /** The file for one object. */
  filename?: string;
  /** The folder for the objects under `prefix` that match `wildcard`. */
  folder?: string;
  prefix?: string;
  wildcard?: string;
}

export const DOWNLOAD_OPTIONS = {
  filename: { kind: "text", knownAs: ["filePath", "localPath"] },
  folder: { kind: "text" },
  prefix: { kind: "text" },
  wildcard: { kind: "text" },
} satisfies Record<keyof DownloadOptions, OptionSpec>;

export function checkDownload(keyOption: string, key: string | undefined, options: DownloadOptions): void {
  const { filename, folder, prefix, wildcard } = options;
  const isOne = key && filename && (folder ?? prefix ?? wildcard) === undefined;
  const isMany = folder && (key ?? filename) === undefined;
  if (!isOne && !isMany)
    throw new Error(`Give ${keyOption} and filename, or folder with prefix or wildcard.`);
}

/** Gives the files' absolute paths, sorted. */
export async function download(
  from: Omit<Place, "key"> & { key?: string },
  options: DownloadOptions,
): Promise<string[]> {
  const { store, bucket, key } = from;
  const { filename = "", folder = "", prefix = "", wildcard } = options;
  if (key !== undefined) {
    await mkdir(path.dirname(filename), { recursive: true });
    return [await downloadFile({ ...from, key }, path.resolve(filename))];
  }

  await mkdir(folder, { recursive: true });
  const root = await realpath(folder);
  const files: string[] = [];
  await forEachAtOnce(store.list(bucket, { prefix, wildcard }), OBJECTS_AT_ONCE, async (object) => {
    if (object.key.endsWith("/") && object.size === 0) return;
    const name = below(prefix)(object.key);
    const file = await pathWithin(root, name, store.url(bucket, object.key));
    files.push(await downloadFile({ ...from, key: object.key }, file));
  });
  return files.sort();
}
