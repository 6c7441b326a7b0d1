import { defineOperator } from "../../index.ts";
import { AWS_OPTIONS, type AwsAccess, S3_WRITE_OPTIONS, type S3Access, s3Hook } from "../aws/index.ts";
import { below, locate } from "../cloud/places.ts";
import { baseName, copyObjects, SELECTION_OPTIONS, type Selection } from "../cloud/transfer.ts";
import { GCP_OPTIONS, type GcpAccess } from "./access.ts";
import { gcsHook } from "./gcs-hook.ts";

export interface GcsToS3Options extends GcpAccess, S3Access, Selection {
  gcsBucket: string;
  /** The folder, as `s3://bucket/folder/`, or within `destS3Bucket`. */
  destS3Key: string;
  destS3Bucket?: string;
  /** Keeps only the last part of each object's name. */
  flattenStructure?: boolean;
}

/** Its XCom is the names of the objects that it copied. */
export const gcsToS3 = defineOperator<GcsToS3Options, string[]>({
  name: "gcsToS3",
  options: {
    ...GCP_OPTIONS,
    ...S3_WRITE_OPTIONS,
    ...SELECTION_OPTIONS,
    gcsBucket: { kind: "text", required: true, knownAs: ["bucket"] },
    destS3Key: { kind: "text", required: true },
    destS3Bucket: { kind: "text" },
    flattenStructure: { kind: "boolean" },
  },
  validate: ({ destS3Key, destS3Bucket }) => void locate("s3", "destS3Key", destS3Key, destS3Bucket),
  execute: (options) =>
    copyObjects(
      { store: gcsHook(options), bucket: options.gcsBucket, key: options.prefix ?? "" },
      { store: s3Hook(options), ...locate("s3", "destS3Key", options.destS3Key, options.destS3Bucket) },
      { ...options, rename: options.flattenStructure ? baseName : undefined },
    ),
});

export interface S3ToGcsOptions extends GcpAccess, AwsAccess, Selection {
  bucket: string;
  /** The folder, as `gs://bucket/folder/`. */
  destGcs: string;
  /** Takes the folder of `prefix` off each key. */
  applyGcsPrefix?: boolean;
}

/** Its XCom is the keys that it copied. */
export const s3ToGcs = defineOperator<S3ToGcsOptions, string[]>({
  name: "s3ToGcs",
  options: {
    ...GCP_OPTIONS,
    ...AWS_OPTIONS,
    ...SELECTION_OPTIONS,
    bucket: { kind: "text", required: true },
    destGcs: { kind: "text", required: true },
    applyGcsPrefix: { kind: "boolean" },
  },
  validate: ({ destGcs }) => void locate("gs", "destGcs", destGcs),
  execute(options) {
    const { bucket, prefix = "", destGcs, applyGcsPrefix } = options;
    return copyObjects(
      { store: s3Hook(options), bucket, key: prefix },
      { store: gcsHook(options), ...locate("gs", "destGcs", destGcs) },
      { ...options, rename: applyGcsPrefix ? below(prefix) : undefined },
    );
  },
});
