import { pipeline } from "node:stream/promises";
import type { FileMetadata } from "@google-cloud/storage";
import { type Connection, importPeer } from "../../index.ts";
import { type Access, calling } from "../cloud/service.ts";
import { objectStore, partSize } from "../cloud/store.ts";
import type { Driver, ObjectStore, StoredObject } from "../cloud/types.ts";
import { DEFAULT_CONNECTION, type GcpAccess } from "./access.ts";
import { explain, settingsFor, statusOf } from "./connection.ts";

function described({ name = "", size, updated = "" }: FileMetadata): StoredObject {
  return { key: name, size: Number(size), lastModified: updated };
}

/** A missing object and a missing bucket differ only in the message. */
function unlessMissing(error: Error): undefined {
  if (statusOf(error) === 404 && !/bucket does not exist/i.test(error.message)) return undefined;
  throw error;
}

function isPassing(error: unknown): boolean {
  const { code } = error as NodeJS.ErrnoException;
  return /^(408|429|50[0234]|ECONN\w+|EPIPE|ETIMEDOUT|EAI_AGAIN)$/.test(String(statusOf(error) ?? code));
}

async function connect(connection: Connection, access: GcpAccess): Promise<Driver> {
  const { IdempotencyStrategy, Storage } = await importPeer(
    "@google-cloud/storage",
    () => import("@google-cloud/storage"),
  );
  const { authClient, apiEndpoint, retries } = await settingsFor(connection, access);
  const storage = new Storage({
    authClient,
    apiEndpoint,
    useAuthWithCustomEndpoint: true,
    // Objects need no project, but without one the client goes looking.
    projectId: "-",
    retryOptions: {
      autoRetry: retries > 0,
      maxRetries: retries,
      // Writing or deleting a whole object twice does no harm.
      idempotencyStrategy: IdempotencyStrategy.RetryAlways,
      // Outside uploads, the client counts tries but never stops.
      retryableErrorFn: (error) =>
        isPassing(error) && (error.config?.retryConfig?.currentRetryAttempt ?? 0) < retries,
    },
  });

  return {
    async page(bucket, { prefix, delimiter, token }) {
      const query = { prefix, delimiter, pageToken: token, autoPaginate: false };
      const [files, next] = await storage.bucket(bucket).getFiles(query);
      const pageToken = (next as { pageToken?: string } | null)?.pageToken;
      return { objects: files.map((file) => described(file.metadata)), next: pageToken };
    },

    stat: (bucket, key) =>
      storage
        .bucket(bucket)
        .file(key)
        .getMetadata()
        .then(([metadata]) => described(metadata), unlessMissing),

    async open(bucket, key) {
      const [{ generation, size, contentType, contentEncoding }] = await storage
        .bucket(bucket)
        .file(key)
        .getMetadata();
      const body = storage.bucket(bucket).file(key, { generation }).createReadStream();
      // What is stored with gzip as its encoding arrives unpacked.
      if (contentEncoding === "gzip") return { body, contentType };
      return { body, size: Number(size), contentType, contentEncoding };
    },

    async put(bucket, key, { body, size, contentType, contentEncoding }) {
      const file = storage.bucket(bucket).file(key);
      // A chunk can be sent again after a failure, but none can be empty.
      const chunkSize = size === 0 ? undefined : partSize(size, Infinity);
      await pipeline(body, file.createWriteStream({ chunkSize, metadata: { contentType, contentEncoding } }));
    },

    async delete(bucket, key) {
      await storage.bucket(bucket).file(key).delete().catch(unlessMissing);
    },
  };
}

/** Google Cloud Storage. */
export function gcsHook(access: GcpAccess & Access = {}): ObjectStore {
  const service = { connect: (connection: Connection) => connect(connection, access), explain };
  return objectStore("gs", calling(service, access.gcpConnId ?? DEFAULT_CONNECTION, access), (key) =>
    /^\.\.?$|[\r\n]/.test(key) ? 'Cloud Storage allows no line break, and neither "." nor ".."' : undefined,
  );
}
