import { defineOperator } from "../../index.ts";
import { AWS_OPTIONS, type AwsAccess, S3_WRITE_OPTIONS, type S3Access, s3Hook } from "../aws/index.ts";
import { below, locate, type Place } from "../cloud/places.ts";
import { copyObjects, SELECTION_OPTIONS, type Selection } from "../cloud/transfer.ts";
import { GCP_OPTIONS, type GcpAccess, gcsHook } from "../gcp/index.ts";
import { wasbHook } from "./wasb-hook.ts";
import { IN_CONTAINER, type InContainer } from "./wasb.ts";

function blobsAt(options: InContainer, key = ""): Place {
  return { store: wasbHook(options), bucket: options.containerName, key };
}

/** `destS3Key` is a folder, as `s3://bucket/folder/`. Its XCom is the names of the blobs that it copied. */
export const azureBlobStorageToS3 = defineOperator<
  InContainer & S3Access & Selection & { destS3Key: string },
  string[]
>({
  name: "azureBlobStorageToS3",
  options: {
    ...IN_CONTAINER,
    ...S3_WRITE_OPTIONS,
    ...SELECTION_OPTIONS,
    destS3Key: { kind: "text", required: true },
  },
  execute: (options) =>
    copyObjects(
      blobsAt(options, options.prefix),
      { store: s3Hook(options), ...locate("s3", "destS3Key", options.destS3Key) },
      options,
    ),
});

/** `destGcs` is a folder, as `gs://bucket/folder/`. Its XCom is the names of the blobs that it copied. */
export const azureBlobStorageToGcs = defineOperator<
  InContainer & GcpAccess & Selection & { destGcs: string },
  string[]
>({
  name: "azureBlobStorageToGcs",
  options: {
    ...IN_CONTAINER,
    ...GCP_OPTIONS,
    ...SELECTION_OPTIONS,
    destGcs: { kind: "text", required: true, knownAs: ["bucketName", "objectName"] },
  },
  execute: (options) =>
    copyObjects(
      blobsAt(options, options.prefix),
      { store: gcsHook(options), ...locate("gs", "destGcs", options.destGcs) },
      options,
    ),
});

/** Each key has the folder of `prefix` replaced by `blobPrefix`. Its XCom is the keys that it copied. */
export const s3ToAzureBlobStorage = defineOperator<
  InContainer & AwsAccess & Selection & { s3Bucket: string; blobPrefix?: string },
  string[]
>({
  name: "s3ToAzureBlobStorage",
  options: {
    ...IN_CONTAINER,
    ...AWS_OPTIONS,
    ...SELECTION_OPTIONS,
    prefix: { kind: "text", knownAs: ["s3Prefix", "s3Key"] },
    s3Bucket: { kind: "text", required: true },
    blobPrefix: { kind: "text" },
  },
  execute(options) {
    const from = { store: s3Hook(options), bucket: options.s3Bucket, key: options.prefix ?? "" };
    return copyObjects(from, blobsAt(options, options.blobPrefix), { ...options, rename: below(from.key) });
  },
});
