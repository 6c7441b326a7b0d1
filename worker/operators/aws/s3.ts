import { defineOperator, defineSensor, type OptionSpec } from "../../index.ts";
import {
  checkDownload,
  download,
  DOWNLOAD_OPTIONS,
  type DownloadOptions,
  uploadFile,
} from "../cloud/files.ts";
import { checkDeletion, deleteObjects, findFirst, listKeys, locate, type Place } from "../cloud/places.ts";
import { refuseExisting } from "../cloud/transfer.ts";
import type { ListOptions, ObjectStore, StoredObject } from "../cloud/types.ts";
import { AWS_OPTIONS, type AwsAccess } from "./access.ts";
import { type S3Access, s3Hook } from "./s3-hook.ts";

export interface S3KeySensorOptions extends AwsAccess {
  /** Keys, or `s3://` URLs. All of them must exist. */
  bucketKey: string | readonly string[];
  bucketName?: string;
  wildcardMatch?: boolean;
  /** Each key is a regular expression that matches the start of a key. */
  useRegex?: boolean;
  /** Gets every match once all the keys have one, and says whether they will do. */
  checkFn?: (objects: StoredObject[]) => boolean | Promise<boolean>;
}

async function matchesOf(
  store: ObjectStore,
  given: string,
  options: S3KeySensorOptions,
): Promise<StoredObject[]> {
  const { bucket, key } = locate("s3", "bucketKey", given, options.bucketName);
  if (!options.wildcardMatch && !options.useRegex) return [(await store.stat(bucket, key)) ?? []].flat();
  const pattern = options.useRegex ? new RegExp(`^(?:${key})`) : undefined;
  const found: StoredObject[] = [];
  await findFirst(store.list(bucket, pattern ? {} : { wildcard: key }), (object) => {
    if (pattern?.test(object.key) === false) return false;
    found.push(object);
    return !options.checkFn;
  });
  return found;
}

/** Its XCom is each key's first match. */
export const s3KeySensor = defineSensor<S3KeySensorOptions, string[] | false>({
  name: "s3KeySensor",
  options: {
    ...AWS_OPTIONS,
    bucketKey: { kind: "texts", required: true, knownAs: ["key"] },
    bucketName: { kind: "text", knownAs: ["bucket"] },
    wildcardMatch: { kind: "boolean" },
    useRegex: { kind: "boolean" },
    checkFn: { kind: "function" },
  },
  validate({ bucketKey, bucketName, wildcardMatch, useRegex }) {
    if (wildcardMatch && useRegex) throw new Error("Set wildcardMatch or useRegex, not both.");
    if (bucketKey.length === 0) throw new Error("bucketKey is empty.");
    for (const key of [bucketKey].flat()) locate("s3", "bucketKey", key, bucketName);
  },
  async check(options) {
    const store = s3Hook(options);
    const matches: StoredObject[][] = [];
    for (const key of [options.bucketKey].flat()) {
      const found = await matchesOf(store, key, options);
      if (found.length === 0) return false;
      matches.push(found);
    }
    if (options.checkFn && !(await options.checkFn(matches.flat()))) return false;
    return matches.map(([first]) => first?.key ?? "");
  },
});

/** Its XCom is the keys. */
export const s3List = defineOperator<AwsAccess & ListOptions & { bucket: string }, string[]>({
  name: "s3List",
  options: {
    ...AWS_OPTIONS,
    bucket: { kind: "text", required: true },
    prefix: { kind: "text" },
    wildcard: { kind: "text", knownAs: ["applyWildcard"] },
    delimiter: { kind: "text" },
  },
  execute: (options) => listKeys(s3Hook(options), options.bucket, options),
});

/** Its XCom is the number of keys. */
export const s3DeleteObjects = defineOperator<
  AwsAccess & { bucket: string; keys?: string | readonly string[]; prefix?: string },
  number
>({
  name: "s3DeleteObjects",
  options: {
    ...AWS_OPTIONS,
    bucket: { kind: "text", required: true },
    keys: { kind: "texts" },
    prefix: { kind: "text" },
  },
  validate: ({ keys, prefix }) => checkDeletion("keys", keys, prefix),
  execute: (options) => deleteObjects(s3Hook(options), options.bucket, options),
});

export const S3_WRITE_OPTIONS = {
  ...AWS_OPTIONS,
  extraArgs: { kind: "object", knownAs: ["destS3ExtraArgs", "aclPolicy", "s3AclPolicy", "encrypt"] },
} satisfies Record<keyof S3Access, OptionSpec>;

function s3Place(access: S3Access, option: string, keyOrUrl: string, bucket?: string): Place {
  return { ...locate("s3", option, keyOrUrl, bucket), store: s3Hook(access) };
}

/** Its XCom is the object's URL. */
export const s3CreateObject = defineOperator<
  S3Access & { s3Key: string; s3Bucket?: string; data: string; replace?: boolean },
  string
>({
  name: "s3CreateObject",
  options: {
    ...S3_WRITE_OPTIONS,
    s3Key: { kind: "text", required: true },
    s3Bucket: { kind: "text" },
    data: { kind: "text", required: true },
    replace: { kind: "boolean" },
  },
  async execute(options) {
    const to = s3Place(options, "s3Key", options.s3Key, options.s3Bucket);
    if (!options.replace) await refuseExisting(to, "replace");
    await to.store.write(to.bucket, to.key, options.data);
    return to.store.url(to.bucket, to.key);
  },
});

/** Its XCom is the object's URL. */
export const localFilesystemToS3 = defineOperator<
  S3Access & { filename: string; destKey: string; destBucket?: string; replace?: boolean },
  string
>({
  name: "localFilesystemToS3",
  options: {
    ...S3_WRITE_OPTIONS,
    filename: { kind: "text", required: true },
    destKey: { kind: "text", required: true },
    destBucket: { kind: "text" },
    replace: { kind: "boolean" },
  },
  async execute(options) {
    const to = s3Place(options, "destKey", options.destKey, options.destBucket);
    if (!options.replace) await refuseExisting(to, "replace");
    return uploadFile(options.filename, to);
  },
});

/** Its XCom is the files' paths. */
export const s3ToLocalFilesystem = defineOperator<
  AwsAccess & DownloadOptions & { bucket: string; key?: string },
  string[]
>({
  name: "s3ToLocalFilesystem",
  options: {
    ...AWS_OPTIONS,
    ...DOWNLOAD_OPTIONS,
    bucket: { kind: "text", required: true },
    key: { kind: "text" },
  },
  validate: (options) => checkDownload("key", options.key, options),
  execute: (options) =>
    download({ store: s3Hook(options), bucket: options.bucket, key: options.key }, options),
});
