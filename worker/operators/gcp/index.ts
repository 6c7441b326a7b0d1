// "millrace/gcp". See docs/integrations/gcp.md.
export type { ListOptions, ObjectStore, OpenObject, StoredObject } from "../cloud/types.ts";
export { GCP_OPTIONS, type GcpAccess } from "./access.ts";
export { bigQueryHook } from "./bigquery-hook.ts";
export type { BigQueryAccess, BigQueryHook, Job, JobConfiguration, JobReference } from "./bigquery-hook.ts";
export {
  bigQueryInsertJob,
  type BigQueryInsertJobOptions,
  bigQueryToGcs,
  type BigQueryToGcsOptions,
} from "./bigquery.ts";
export { gcsHook } from "./gcs-hook.ts";
export {
  gcsDeleteObjects,
  gcsListObjects,
  gcsObjectExistenceSensor,
  gcsObjectsWithPrefixExistenceSensor,
  gcsToLocalFilesystem,
  localFilesystemToGcs,
} from "./gcs.ts";
export { secretManagerBackend, type SecretManagerOptions } from "./secret-manager.ts";
export { gcsToS3, type GcsToS3Options, s3ToGcs, type S3ToGcsOptions } from "./transfers.ts";
