// What every object store's hook must do. Each store runs these against its own server.
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { download } from "../files.ts";
import { deleteObjects, listKeys } from "../places.ts";
import type { ObjectStore } from "../types.ts";

export const MIB = 1024 * 1024;

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "millrace-cloud-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** The connection must be named "test". */
export function testObjectStore(
  hook: (signal?: AbortSignal) => ObjectStore,
  bucket: string,
  missingBucket: RegExp,
) {
  test("objects come back as written: empty, in several parts, and under awkward keys", async () => {
    const store = hook();
    const keys = ["a b+c%20&?#=.txt", "日本語/é😀", "q'\"<x>;$(y)"].map((key) => `odd/${key}`);
    for (const key of keys) await store.write(bucket, key, key, { contentType: "text/x-odd" });
    expect(await listKeys(store, bucket, { prefix: "odd/" })).toEqual(keys.toSorted());
    for (const key of keys) expect(await store.readText(bucket, key)).toBe(key);
    const { body, contentType } = await store.open(bucket, keys[0]!);
    body.destroy();
    expect(contentType).toBe("text/x-odd");

    for (const data of [Buffer.alloc(0), randomBytes(8 * MIB + 1)]) {
      expect(await store.write(bucket, "sized", data)).toBe(data.length);
      expect(await store.stat(bucket, "sized")).toMatchObject({ key: "sized", size: data.length });
      expect((await buffer((await store.open(bucket, "sized")).body)).equals(data)).toBe(true);
    }
  });

  test("listings take a wildcard or a delimiter, and a deletion only its prefix", async () => {
    const store = hook();
    for (const key of ["l/1.csv", "l/2.txt", "l/d/3.csv", "lx"]) await store.write(bucket, key, "x");
    expect(await listKeys(store, bucket, { wildcard: "l/*.csv" })).toEqual(["l/1.csv", "l/d/3.csv"]);
    expect(await listKeys(store, bucket, { prefix: "l/", delimiter: "/" })).toEqual(["l/1.csv", "l/2.txt"]);
    expect(await deleteObjects(store, bucket, { prefix: "l/" })).toBe(3);
    await store.delete(bucket, "l/1.csv");
    expect(await listKeys(store, bucket, { prefix: "l" })).toEqual(["lx"]);
  });

  test("a write whose source fails, falls short or is stopped leaves the old object", async () => {
    const killed = new AbortController();
    const store = hook();
    await store.write(bucket, "kept", "old");
    async function* endingWith(end: () => unknown) {
      yield Buffer.alloc(9 * MIB);
      await end();
      yield Buffer.alloc(1);
    }
    const broken = endingWith(() => Promise.reject(new Error("The disk is gone")));
    await expect(store.write(bucket, "kept", broken)).rejects.toThrow(/^The disk is gone$/);
    await expect(store.write(bucket, "kept", "new", { size: 4 })).rejects.toThrow("4 bytes, and had 3");
    const stopped = endingWith(() => killed.abort(new Error("Killed")));
    await expect(hook(killed.signal).write(bucket, "kept", stopped)).rejects.toThrow(/^Killed$/);
    expect(await store.readText(bucket, "kept")).toBe("old");
  });

  test("a missing object is an answer, and a missing bucket an error that names the connection", async () => {
    const store = hook();
    expect(await store.stat(bucket, "absent")).toBeUndefined();
    await expect(store.readText(bucket, "absent")).rejects.toThrow(/absent with the connection "test".*404/);
    for (const attempt of [
      () => store.stat("no-such", "a"),
      () => store.readText("no-such", "a"),
      () => store.write("no-such", "a", "x"),
      () => store.delete("no-such", "a"),
      () => listKeys(store, "no-such", {}),
    ]) {
      const { message } = await attempt().then(
        () => new Error("It worked"),
        (error) => error,
      );
      expect(message).toMatch(/^Could not .*:\/\/no-such\/.* with the connection "test": /);
      expect(message).toMatch(missingBucket);
    }
    await expect(store.stat(`${bucket}/l`, "a")).rejects.toThrow("is no bucket's name");
    await expect(store.delete(bucket, "")).rejects.toThrow("it is empty");
  });

  test("a download into a folder keeps the layout, and follows no link out of it", async () => {
    const store = hook();
    const root = scratchFolder();
    const folder = join(root, "in");
    for (const key of ["down/a", "down/sub/b", "linked/out/c"]) await store.write(bucket, key, key);
    const files = await download({ store, bucket }, { folder, prefix: "down/" });
    expect(files.map((file) => readFileSync(file, "utf8"))).toEqual(["down/a", "down/sub/b"]);
    expect(readdirSync(folder, { recursive: true }).sort()).toEqual(["a", "sub", "sub/b"]);

    mkdirSync(join(root, "elsewhere"));
    symlinkSync(join(root, "elsewhere"), join(folder, "out"));
    await expect(download({ store, bucket }, { folder, prefix: "linked/" })).rejects.toThrow("is a link");
    expect(existsSync(join(root, "elsewhere/c"))).toBe(false);
  });
}
