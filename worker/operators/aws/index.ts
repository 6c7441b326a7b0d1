// "millrace/aws". See docs/integrations/aws.md.
export type { ListOptions, ObjectStore, OpenObject, StoredObject } from "../cloud/types.ts";
export { AWS_OPTIONS, type AwsAccess } from "./access.ts";
export { ec2Hook, type Ec2Hook, type Instance, type InstanceState } from "./ec2-hook.ts";
export { type Ec2InstanceOptions, ec2InstanceStateSensor, ec2StartInstance, ec2StopInstance } from "./ec2.ts";
export { type S3Access, s3Hook } from "./s3-hook.ts";
export {
  localFilesystemToS3,
  S3_WRITE_OPTIONS,
  s3CreateObject,
  s3DeleteObjects,
  s3KeySensor,
  type S3KeySensorOptions,
  s3List,
  s3ToLocalFilesystem,
} from "./s3.ts";
export { secretsManagerBackend, type SecretsManagerOptions } from "./secrets-manager.ts";
