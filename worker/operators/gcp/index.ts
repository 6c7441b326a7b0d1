export { gcsHook } from "./gcs-hook.ts";
