import { defineOperator, defineSensor } from "../../index.ts";
import {
  checkDownload,
  download,
  DOWNLOAD_OPTIONS,
  type DownloadOptions,
  uploadFile,
} from "../cloud/files.ts";
import { checkDeletion, deleteObjects, findFirst, findKey } from "../cloud/places.ts";
import { refuseExisting } from "../cloud/transfer.ts";
import { WASB_OPTIONS, type WasbAccess, wasbHook } from "./wasb-hook.ts";

export type InContainer = WasbAccess & { containerName: string };
export const IN_CONTAINER = { ...WASB_OPTIONS, containerName: { kind: "text", required: true } } as const;

/** Its XCom is the blob's name. */
export const wasbBlobSensor = defineSensor<
  InContainer & { blobName: string; wildcardMatch?: boolean },
  string | undefined
>({
  name: "wasbBlobSensor",
  options: {
    ...IN_CONTAINER,
    blobName: { kind: "text", required: true },
    wildcardMatch: { kind: "boolean" },
  },
  check: (options) =>
    findKey(wasbHook(options), options.containerName, options.blobName, options.wildcardMatch),
});

/** Its XCom is the first blob's name. */
export const wasbPrefixSensor = defineSensor<InContainer & { prefix: string }, string | undefined>({
  name: "wasbPrefixSensor",
  options: { ...IN_CONTAINER, prefix: { kind: "text", required: true } },
  check: async (options) => (await findFirst(wasbHook(options).list(options.containerName, options)))?.key,
});

/** Its XCom is the number of names. */
export const wasbDeleteBlob = defineOperator<
  InContainer & { blobName?: string | readonly string[]; prefix?: string },
  number
>({
  name: "wasbDeleteBlob",
  options: { ...IN_CONTAINER, blobName: { kind: "texts" }, prefix: { kind: "text", knownAs: ["isPrefix"] } },
  validate: ({ blobName, prefix }) => checkDeletion("blobName", blobName, prefix),
  execute: (options) =>
    deleteObjects(wasbHook(options), options.containerName, { ...options, keys: options.blobName }),
});

/** Its XCom is the blob's URL. */
export const localFilesystemToWasb = defineOperator<
  InContainer & { filePath: string; blobName: string; replace?: boolean },
  string
>({
  name: "localFilesystemToWasb",
  options: {
    ...IN_CONTAINER,
    filePath: { kind: "text", required: true },
    blobName: { kind: "text", required: true },
    replace: { kind: "boolean", knownAs: ["overwrite", "loadOptions"] },
  },
  async execute(options) {
    const to = { store: wasbHook(options), bucket: options.containerName, key: options.blobName };
    if (!options.replace) await refuseExisting(to, "replace");
    return uploadFile(options.filePath, to);
  },
});

/** Its XCom is the files' paths. */
export const wasbToLocalFilesystem = defineOperator<
  InContainer & DownloadOptions & { blobName?: string },
  string[]
>({
  name: "wasbToLocalFilesystem",
  options: { ...IN_CONTAINER, ...DOWNLOAD_OPTIONS, blobName: { kind: "text" } },
  validate: (options) => checkDownload("blobName", options.blobName, options),
  execute: (options) =>
    download({ store: wasbHook(options), bucket: options.containerName, key: options.blobName }, options),
});
