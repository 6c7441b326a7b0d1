import { afterAll, expect, test } from "vitest";
import { forEachAtOnce, listKeys } from "../cloud/places.ts";
import { MIB, testObjectStore } from "../cloud/test-support/contract.ts";
import { accessTo } from "../cloud/test-support/stand-in.ts";
import { s3Hook } from "./index.ts";
import { startMoto } from "./test-support/moto.ts";

const moto = await startMoto("data", "many");
afterAll(moto.close);
const hook = (signal?: AbortSignal) => s3Hook({ ...accessTo(moto.connection), signal });

testObjectStore(hook, "data", /NoSuchBucket/);

test("a listing goes past 1,000 keys", async () => {
  const keys = Array.from({ length: 1001 }, (_, index) => `k${index}`);
  await forEachAtOnce(
    keys,
    4,
    async (Key) => void (await moto.s3.putObject({ Bucket: "many", Key, Body: "x" })),
  );
  expect(await listKeys(hook(), "many", {})).toEqual(keys.sort());
});

test("an upload that is killed between parts leaves none of them", async () => {
  const killed = new AbortController();
  const begun = async () => (await moto.s3.listMultipartUploads({ Bucket: "many" })).Uploads ?? [];
  async function* content() {
    yield Buffer.alloc(9 * MIB);
    await expect.poll(begun, { timeout: 30_000 }).toHaveLength(1);
    killed.abort(new Error("Killed"));
    yield Buffer.alloc(1);
  }
  await expect(hook(killed.signal).write("many", "large", content())).rejects.toThrow("Killed");
  await expect.poll(begun, { timeout: 30_000 }).toEqual([]);
  expect(await hook().stat("many", "large")).toBeUndefined();
});
