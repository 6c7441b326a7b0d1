// "millrace/azure". See docs/integrations/azure.md.
export type { ListOptions, ObjectStore, OpenObject, StoredObject } from "../cloud/types.ts";
export { azureBlobStorageToGcs, azureBlobStorageToS3, s3ToAzureBlobStorage } from "./transfers.ts";
export { WASB_OPTIONS, type WasbAccess, wasbHook } from "./wasb-hook.ts";
export {
  localFilesystemToWasb,
  wasbBlobSensor,
  wasbDeleteBlob,
  wasbPrefixSensor,
  wasbToLocalFilesystem,
} from "./wasb.ts";
