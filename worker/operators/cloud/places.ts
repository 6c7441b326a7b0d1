// Finding and removing objects, as the sensors and operators of every store do it.
import type { ListOptions, ObjectStore, StoredObject } from "./types.ts";

export interface Place {
  store: ObjectStore;
  bucket: string;
  /** An object's key, or the start of several. */
  key: string;
}

/** Reads `scheme://bucket/key`, or a bare key with its bucket. `?`, `#` and `%` are part of the key. */
export function locate(scheme: string, option: string, given: string, bucket?: string): Omit<Place, "store"> {
  const [, givenScheme, inUrl = "", key = ""] = /^(\w+):\/\/([^/]*)\/?(.*)$/s.exec(given) ?? [];
  if (givenScheme === undefined && bucket !== undefined) return { bucket, key: given };
  // Hadoop's s3a and s3n, as Airflow does.
  if (givenScheme?.toLowerCase().replace(/^s3[an]$/, "s3") !== scheme || inUrl === "") {
    throw new Error(`${option} is ${JSON.stringify(given)}, which is no URL like ${scheme}://bucket/key.`);
  }
  if (bucket === undefined || bucket === inUrl) return { bucket: inUrl, key };
  throw new Error(`${option} is in the bucket "${inUrl}", but the bucket "${bucket}" was given as well.`);
}

export async function listKeys(store: ObjectStore, bucket: string, options: ListOptions): Promise<string[]> {
  const keys: string[] = [];
  for await (const { key } of store.list(bucket, options)) keys.push(key);
  return keys;
}

/** Stops at the page that has it. */
export async function findFirst(
  objects: AsyncIterable<StoredObject>,
  accepts: (object: StoredObject) => boolean = () => true,
): Promise<StoredObject | undefined> {
  for await (const object of objects) if (accepts(object)) return object;
  return undefined;
}

/** The key itself if it exists, or a pattern's first match. */
export async function findKey(
  store: ObjectStore,
  bucket: string,
  key: string,
  isPattern = false,
): Promise<string | undefined> {
  return (await (isPattern ? findFirst(store.list(bucket, { wildcard: key })) : store.stat(bucket, key)))
    ?.key;
}

/** Takes a prefix's folder off the keys that start with it. */
export function below(prefix: string): (key: string) => string {
  return (key) => key.slice(prefix.lastIndexOf("/") + 1);
}

/** A few at a time. After a failure it starts no more, and throws once the others have ended. */
export async function forEachAtOnce<Item>(
  items: AsyncIterable<Item> | Iterable<Item>,
  atOnce: number,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  const queue = (async function* () {
    yield* items;
  })();
  const lanes = Array.from({ length: atOnce }, async () => {
    for await (const item of queue) await work(item);
  });
  for (const lane of await Promise.allSettled(lanes)) if (lane.status === "rejected") throw lane.reason;
}

/** Throws unless exactly one of the two says what to delete. */
export function checkDeletion(listOption: string, keys: unknown, prefix: string | undefined): void {
  if ((keys === undefined) === (prefix === undefined))
    throw new Error(`Give either ${listOption} or prefix.`);
  // Most likely a template that came out empty.
  if (prefix === "") throw new Error("prefix is empty, which would delete everything in the bucket.");
}

/** Deletes the keys, or else all under the prefix. Gives their number. */
export async function deleteObjects(
  store: ObjectStore,
  bucket: string,
  { keys, prefix }: { keys?: string | readonly string[]; prefix?: string },
): Promise<number> {
  const objects = keys === undefined ? store.list(bucket, { prefix }) : [keys].flat().map((key) => ({ key }));
  let count = 0;
  await forEachAtOnce<{ key: string }>(objects, 16, async ({ key }) => {
    await store.delete(bucket, key);
    count++;
  });
  console.log(`Deleted ${count} objects in ${store.url(bucket, prefix ?? "")}.`);
  return count;
}
