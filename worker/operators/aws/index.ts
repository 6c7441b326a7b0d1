export { s3Hook, type S3Access } from "./s3-hook.ts";
