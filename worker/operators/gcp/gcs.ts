import { existsSync } from "node:fs";
import { glob } from "node:fs/promises";
import path from "node:path";
import { defineOperator, defineSensor } from "../../index.ts";
import {
  checkDownload,
  download,
  DOWNLOAD_OPTIONS,
  type DownloadOptions,
  uploadFile,
} from "../cloud/files.ts";
import { checkDeletion, deleteObjects, findKey, listKeys } from "../cloud/places.ts";
import type { ListOptions } from "../cloud/types.ts";
import { GCP_OPTIONS, type GcpAccess } from "./access.ts";
import { gcsHook } from "./gcs-hook.ts";

type InBucket = GcpAccess & { bucket: string };
const IN_BUCKET = {
  ...GCP_OPTIONS,
  bucket: { kind: "text", required: true, knownAs: ["bucketName"] },
} as const;

/** Its XCom is the object's name. */
export const gcsObjectExistenceSensor = defineSensor<
  InBucket & { object: string; wildcardMatch?: boolean },
  string | undefined
>({
  name: "gcsObjectExistenceSensor",
  options: {
    ...IN_BUCKET,
    object: { kind: "text", required: true },
    wildcardMatch: { kind: "boolean", knownAs: ["useGlob"] },
  },
  check: (options) => findKey(gcsHook(options), options.bucket, options.object, options.wildcardMatch),
});

/** Its XCom is the names of all that match. */
export const gcsObjectsWithPrefixExistenceSensor = defineSensor<InBucket & { prefix: string }, string[]>({
  name: "gcsObjectsWithPrefixExistenceSensor",
  options: { ...IN_BUCKET, prefix: { kind: "text", required: true } },
  check: (options) => listKeys(gcsHook(options), options.bucket, options),
});

/** Its XCom is the names. */
export const gcsListObjects = defineOperator<InBucket & ListOptions, string[]>({
  name: "gcsListObjects",
  options: {
    ...IN_BUCKET,
    prefix: { kind: "text" },
    wildcard: { kind: "text", knownAs: ["matchGlob"] },
    delimiter: { kind: "text" },
  },
  execute: (options) => listKeys(gcsHook(options), options.bucket, options),
});

/** Its XCom is the number of names. */
export const gcsDeleteObjects = defineOperator<
  GcpAccess & { bucketName: string; objects?: string | readonly string[]; prefix?: string },
  number
>({
  name: "gcsDeleteObjects",
  options: {
    ...GCP_OPTIONS,
    bucketName: { kind: "text", required: true, knownAs: ["bucket"] },
    objects: { kind: "texts" },
    prefix: { kind: "text" },
  },
  validate: ({ objects, prefix }) => checkDeletion("objects", objects, prefix),
  execute: (options) =>
    deleteObjects(gcsHook(options), options.bucketName, { ...options, keys: options.objects }),
});

/** A `dst` that ends in "/" is a folder, which several files need. Its XCom is the objects' URLs. */
export const localFilesystemToGcs = defineOperator<
  InBucket & { src: string | readonly string[]; dst: string; mimeType?: string },
  string[]
>({
  name: "localFilesystemToGcs",
  options: {
    ...IN_BUCKET,
    src: { kind: "texts", required: true },
    dst: { kind: "text", required: true },
    mimeType: { kind: "text" },
  },
  async execute(options) {
    const { bucket, src, dst, mimeType } = options;
    const files = typeof src === "string" ? (existsSync(src) ? [src] : []) : [...src];
    if (typeof src === "string" && files.length === 0) {
      for await (const file of glob(src)) files.push(file);
      if (files.length === 0) throw new Error(`No file matches ${src}.`);
    }
    const keyOf = (file: string): string =>
      dst === "" || dst.endsWith("/") ? dst + path.basename(file) : dst;
    if (new Set(files.map(keyOf)).size < files.length) {
      throw new Error(
        'Two files would become one object. End dst in "/", and give files with different names.',
      );
    }
    const store = gcsHook(options);
    const urls: string[] = [];
    for (const file of files.sort()) {
      urls.push(await uploadFile(file, { store, bucket, key: keyOf(file) }, { contentType: mimeType }));
    }
    return urls;
  },
});

/** Its XCom is the files' paths. */
export const gcsToLocalFilesystem = defineOperator<
  InBucket & DownloadOptions & { objectName?: string },
  string[]
>({
  name: "gcsToLocalFilesystem",
  options: { ...IN_BUCKET, ...DOWNLOAD_OPTIONS, objectName: { kind: "text", knownAs: ["object"] } },
  validate: (options) => checkDownload("objectName", options.objectName, options),
  execute: (options) =>
    download({ store: gcsHook(options), bucket: options.bucket, key: options.objectName }, options),
});
