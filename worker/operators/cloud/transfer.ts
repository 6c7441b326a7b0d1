// Copies between any two stores, through the worker and never onto its disk.
import type { OptionSpec } from "../../index.ts";
import { forEachAtOnce, type Place } from "./places.ts";

export const OBJECTS_AT_ONCE = 4;

export interface Selection {
  prefix?: string;
  /** A pattern for the whole key, with `*`, `?` and `[a-z]`. */
  wildcard?: string;
  /** Otherwise objects that the destination has are left as they are. */
  replace?: boolean;
}

export const SELECTION_OPTIONS = {
  prefix: { kind: "text" },
  wildcard: { kind: "text", knownAs: ["matchGlob", "delimiter"] },
  replace: { kind: "boolean", knownAs: ["overwrite"] },
} satisfies Record<keyof Selection, OptionSpec>;

interface CopyOptions extends Omit<Selection, "prefix"> {
  /** What follows the destination's folder. Default: the whole key. */
  rename?: (key: string) => string;
}

function inFolder(folder: string, name: string): string {
  return folder === "" || folder.endsWith("/") ? folder + name : `${folder}/${name}`;
}

export function baseName(key: string): string {
  return key.slice(key.lastIndexOf("/") + 1);
}

export async function refuseExisting({ store, bucket, key }: Place, option: string): Promise<void> {
  if (await store.stat(bucket, key)) {
    throw new Error(`${store.url(bucket, key)} already exists. Set ${option} to write over it.`);
  }
}

async function copyObject(from: Place, to: Place): Promise<void> {
  const { body, ...facts } = await from.store.open(from.bucket, from.key);
  try {
    const size = await to.store.write(to.bucket, to.key, body, facts);
    const url = to.store.url(to.bucket, to.key);
    console.log(`Copied ${from.store.url(from.bucket, from.key)} to ${url} (${size} bytes).`);
  } finally {
    body.destroy();
  }
}

/** Copies what starts with `from.key` into the folder `to.key`. Gives the source's keys that were copied, sorted. */
export async function copyObjects(from: Place, to: Place, options: CopyOptions): Promise<string[]> {
  const { wildcard, replace, rename } = options;
  const sourcesByName = new Map<string, string>();
  const copied: string[] = [];
  let kept = 0;

  const objects = from.store.list(from.bucket, { prefix: from.key, wildcard });
  await forEachAtOnce(objects, OBJECTS_AT_ONCE, async ({ key, size }) => {
    // What consoles make for a folder.
    if (key.endsWith("/") && size === 0) return;
    const target = inFolder(to.key, rename?.(key) ?? key);
    const other = sourcesByName.get(target);
    if (other !== undefined) {
      throw new Error(`"${other}" and "${key}" would both become ${to.store.url(to.bucket, target)}.`);
    }
    if (rename) sourcesByName.set(target, key);

    if (!replace && (await to.store.stat(to.bucket, target))) return void kept++;
    await copyObject({ ...from, key }, { ...to, key: target });
    copied.push(key);
  });

  if (kept > 0)
    console.log(`Left ${kept} objects that the destination already has. Set replace to copy them.`);
  else if (copied.length === 0) console.log(`Nothing matches in ${from.store.url(from.bucket, from.key)}.`);
  return copied.sort();
}
