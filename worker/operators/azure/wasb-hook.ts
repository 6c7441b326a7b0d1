import type { Readable } from "node:stream";
import type { BlockBlobClient } from "@azure/storage-blob";
import type { Connection, OptionSpec } from "../../index.ts";
import { type Access, calling } from "../cloud/service.ts";
import { objectStore, partSize } from "../cloud/store.ts";
import type { Driver, ObjectStore, StoredObject } from "../cloud/types.ts";
import { clientFor, codeOf, explain } from "./connection.ts";

export interface WasbAccess {
  /** Default: wasb_default. */
  wasbConnId?: string;
  /** Sends no credentials. */
  publicRead?: boolean;
}

export const WASB_OPTIONS = {
  wasbConnId: { kind: "text", knownAs: ["connId"] },
  publicRead: { kind: "boolean" },
} satisfies Record<keyof WasbAccess, OptionSpec>;

const MOST_BLOCKS = 50_000;
const BLOCKS_AT_ONCE = 2;

function described(key: string, facts: { contentLength?: number; lastModified?: Date }): StoredObject {
  return { key, size: facts.contentLength ?? 0, lastModified: facts.lastModified?.toISOString() ?? "" };
}

function unlessMissing(error: unknown): undefined {
  if (codeOf(error) === "BlobNotFound") return undefined;
  throw error;
}

async function connect(connection: Connection, { publicRead }: WasbAccess): Promise<Driver> {
  const client = await clientFor(connection, publicRead);
  const blob = (container: string, name: string): BlockBlobClient =>
    client.getContainerClient(container).getBlockBlobClient(name);

  return {
    async page(container, { prefix, delimiter, token }, abortSignal) {
      const [blobs, options] = [client.getContainerClient(container), { prefix, abortSignal }];
      const listing = delimiter
        ? blobs.listBlobsByHierarchy(delimiter, options)
        : blobs.listBlobsFlat(options);
      for await (const { segment, continuationToken } of listing.byPage({ continuationToken: token })) {
        const objects = segment.blobItems.map(({ name, properties }) => described(name, properties));
        return { objects, next: continuationToken };
      }
      return { objects: [] };
    },

    stat: (container, name, abortSignal) =>
      blob(container, name)
        .getProperties({ abortSignal })
        .then((facts) => described(name, facts), unlessMissing),

    async open(container, name, abortSignal) {
      const reply = await blob(container, name).download(0, undefined, { abortSignal, maxRetryRequests: 3 });
      const { contentLength: size, contentType, contentEncoding } = reply;
      return { body: reply.readableStreamBody as Readable, size, contentType, contentEncoding };
    },

    async put(container, name, { body, size, contentType, contentEncoding }, abortSignal) {
      const blobHTTPHeaders = { blobContentType: contentType, blobContentEncoding: contentEncoding };
      const options = { blobHTTPHeaders, abortSignal };
      await blob(container, name).uploadStream(body, partSize(size, MOST_BLOCKS), BLOCKS_AT_ONCE, options);
    },

    async delete(container, name, abortSignal) {
      await blob(container, name).delete({ deleteSnapshots: "include", abortSignal }).catch(unlessMissing);
    },
  };
}

/** Azure Blob Storage. Where the hook says bucket, give a container. */
export function wasbHook(access: WasbAccess & Access = {}): ObjectStore {
  const service = { connect: (connection: Connection) => connect(connection, access), explain };
  return objectStore("wasb", calling(service, access.wasbConnId ?? "wasb_default", access), (key) =>
    /(^|[/\\])\.\.?([/\\]|$)/.test(key)
      ? 'in a URL, "." and ".." lead to another blob or container'
      : undefined,
  );
}
