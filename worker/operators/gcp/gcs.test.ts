import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, afterEach, expect, test } from "vitest";
import { download } from "../cloud/files.ts";
import { listKeys } from "../cloud/places.ts";
import { MIB, scratchFolder, testObjectStore } from "../cloud/test-support/contract.ts";
import { accessTo, deadUrl } from "../cloud/test-support/stand-in.ts";
import { copyObjects, baseName } from "../cloud/transfer.ts";
import { gcsHook } from "./index.ts";
import { newPrivateKey, startGoogle } from "./test-support/stand-in.ts";

const google = await startGoogle("data", "copies");
afterAll(google.close);
afterEach(() => google.limit(0));

function hookWith(extra = {}, signal?: AbortSignal) {
  return gcsHook({ ...accessTo({ extra: { ...google.connection.extra, ...extra } }), signal });
}
const store = hookWith();
const place = (bucket: string, key: string) => ({ store, bucket, key });

testObjectStore((signal) => hookWith({}, signal), "data", /bucket does not exist/);

test("a listing goes on past a page with nothing on it", async () => {
  google.storage.settings.pageSize = 2;
  for (const key of ["p/a", "p/b", "p/c/1", "p/c/2", "p/d"]) google.storage.put("data", key, "");
  expect(await listKeys(store, "data", { prefix: "p/", delimiter: "/" })).toEqual(["p/a", "p/b", "p/d"]);
});

test("an object that is stored with gzip as its encoding is read unpacked", async () => {
  google.storage.put("data", "packed", gzipSync("plain"), { contentEncoding: "gzip" });
  await copyObjects(place("data", "packed"), place("copies", ""), {});
  expect(await store.readText("copies", "packed")).toBe("plain");
});

test.each(["../x", "a/../../x", "/x", "..\\x"])(
  "the key %s is not saved outside the folder",
  async (name) => {
    const root = scratchFolder();
    const prefix = `${Buffer.from(name).toString("hex")}/`;
    google.storage.put("data", prefix + name, "x");
    const saving = download({ store, bucket: "data" }, { folder: join(root, "in"), prefix });
    await expect(saving).rejects.toThrow("can't be saved under");
    expect(readdirSync(root, { recursive: true })).toEqual(["in"]);
  },
);

test("a download that breaks off or is corrupt leaves no file and no copy", async () => {
  google.storage.put("data", "bad/cut", Buffer.alloc(MIB));
  google.storage.settings.cutKey = "bad/cut";
  google.storage.put("data", "bad/flipped", "right");
  google.storage.get("data", "bad/flipped")!.data.write("wrong");
  const folder = scratchFolder();
  for (const key of ["bad/cut", "bad/flipped"]) {
    const blame = `Could not read gs://data/${key} with the connection "test"`;
    await expect(download(place("data", key), { filename: join(folder, "f") })).rejects.toThrow(blame);
    await expect(copyObjects(place("data", key), place("copies", ""), {})).rejects.toThrow(blame);
    expect(google.storage.get("copies", key)).toBeUndefined();
  }
  expect(readdirSync(folder)).toEqual([]);
});

test("a download over a private file stays private", async () => {
  google.storage.put("data", "private", "new");
  const filename = join(scratchFolder(), "private");
  writeFileSync(filename, "old", { mode: 0o600 });
  await download(place("data", "private"), { filename });
  expect([readFileSync(filename, "utf8"), statSync(filename).mode & 0o777]).toEqual(["new", 0o600]);
});

test("a copy leaves what is there unless told to replace it, and refuses two keys for one name", async () => {
  for (const key of ["c/1/x", "c/2/x"]) google.storage.put("data", key, "new");
  google.storage.put("data", "c/", "");
  google.storage.put("copies", "to/c/1/x", "old");
  const [from, to] = [place("data", "c/"), place("copies", "to")];
  expect(await copyObjects(from, to, {})).toEqual(["c/2/x"]);
  expect(await store.readText("copies", "to/c/1/x")).toBe("old");
  expect(await copyObjects(from, to, { replace: true })).toEqual(["c/1/x", "c/2/x"]);
  await expect(copyObjects(from, to, { rename: baseName })).rejects.toThrow(
    "would both become gs://copies/to/x",
  );
});

test("a 429 is tried again, also in an upload, and a lasting one is named", async () => {
  google.limit(1, /^GET/);
  google.limit(1, /^PUT/);
  await store.write("data", "limited", "whole");
  expect(await store.readText("data", "limited")).toBe("whole");

  google.limit(100);
  const before = google.requests.length;
  await expect(hookWith({ num_retries: "1" }).stat("data", "a")).rejects.toThrow(
    'Could not look for gs://data/a with the connection "test": rateLimitExceeded (HTTP 429)',
  );
  expect(google.requests.length - before).toBe(2);
  google.limit(0);
  google.limit(100, /^PUT/);
  await expect(hookWith({ num_retries: 0 }).write("data", "a", "x")).rejects.toThrow(/"test".*429/);
});

test("a wrong key, a garbled key and a host that is down are named, without the key", async () => {
  const private_key = newPrivateKey();
  const cases = {
    "invalid_grant .HTTP 400.: Invalid JWT Signature": { keyfile_dict: { ...google.key, private_key } },
    "the key in keyfile_dict is not a JSON object": { keyfile_dict: `{"private_key": ${private_key}}` },
    "it has both keyfile_dict and key_path": { key_path: "key.json" },
    "key_secret_name is not supported": { key_secret_name: "key" },
    ECONNREFUSED: { endpoint_url: await deadUrl(), num_retries: 0 },
  };
  for (const [cause, extra] of Object.entries(cases)) {
    const error: any = await hookWith(extra)
      .stat("data", "a")
      .catch((thrown) => thrown);
    expect(error.message).toMatch(new RegExp(`with the connection "test": .*${cause}`));
    expect(error.message).not.toMatch(/BEGIN|ya29/);
    expect(error.cause).toBeUndefined();
  }
});

test("an old connection's prefixed extras are read, and a chain is impersonated", async () => {
  const extra = {
    extra__google_cloud_platform__keyfile_dict: JSON.stringify(google.key),
    impersonation_chain: "first@p.iam.gserviceaccount.com, last@p.iam.gserviceaccount.com",
    endpoint_url: google.url,
  };
  await gcsHook(accessTo({ extra })).stat("data", "a");
  expect(google.requests.at(-1)!.account).toBe("last@p.iam.gserviceaccount.com");
});
