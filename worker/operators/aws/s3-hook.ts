import type { Readable } from "node:stream";
import { type Connection, importPeer } from "../../index.ts";
import { extrasOf } from "../cloud/extras.ts";
import { type Access, calling } from "../cloud/service.ts";
import { objectStore, partSize } from "../cloud/store.ts";
import type { Driver, ObjectStore } from "../cloud/types.ts";
import { type AwsAccess, DEFAULT_CONNECTION } from "./access.ts";
import { explain, settingsFor, statusOf } from "./connection.ts";

export interface S3Access extends AwsAccess {
  /** Fields of PutObject for all that is written, such as `ACL`, `StorageClass` or `ServerSideEncryption`. */
  extraArgs?: Record<string, unknown>;
}

const MOST_PARTS = 10_000;

async function connect(connection: Connection, { regionName, extraArgs }: S3Access): Promise<Driver> {
  const { S3 } = await importPeer("@aws-sdk/client-s3", () => import("@aws-sdk/client-s3"));
  const { Upload } = await importPeer("@aws-sdk/lib-storage", () => import("@aws-sdk/lib-storage"));
  const settings = await settingsFor("s3", connection, regionName);
  const extras = extrasOf(connection);
  const style = extras.text("config_kwargs.s3.addressing_style") ?? "auto";
  const checksums = (name: string): "WHEN_REQUIRED" | undefined =>
    extras.text(`config_kwargs.${name}`)?.toLowerCase() === "when_required" ? "WHEN_REQUIRED" : undefined;
  const client = new S3({
    ...settings,
    // S3 sends the client on to a bucket's own region, so any will do for a start.
    region: settings.region ?? (await new S3(settings).config.region().catch(() => "us-east-1")),
    followRegionRedirects: true,
    requestChecksumCalculation: checksums("request_checksum_calculation"),
    responseChecksumValidation: checksums("response_checksum_validation"),
    forcePathStyle: style === "path" || (style === "auto" && settings.endpoint !== undefined),
    ...(extras.text("config_kwargs.signature_version")?.toLowerCase() === "unsigned" && {
      credentials: { accessKeyId: "", secretAccessKey: "" },
      signer: { sign: async (request) => request },
    }),
  });

  return {
    async page(Bucket, { prefix, delimiter, token }, abortSignal) {
      const query = { Bucket, Prefix: prefix, Delimiter: delimiter, ContinuationToken: token };
      // XML can't carry every character that a key may have.
      const page = await client.listObjectsV2({ ...query, EncodingType: "url" }, { abortSignal });
      const objects = (page.Contents ?? []).map(({ Key = "", Size = 0, LastModified }) => ({
        key: page.EncodingType === "url" ? decodeURIComponent(Key.replaceAll("+", " ")) : Key,
        size: Size,
        lastModified: LastModified?.toISOString() ?? "",
      }));
      return { objects, next: page.NextContinuationToken };
    },

    async stat(Bucket, Key, abortSignal) {
      try {
        const { ContentLength = 0, LastModified } = await client.headObject({ Bucket, Key }, { abortSignal });
        return { key: Key, size: ContentLength, lastModified: LastModified?.toISOString() ?? "" };
      } catch (error) {
        const status = statusOf(error) ?? 0;
        if (![400, 403, 404].includes(status)) throw error;
        // A reply to HEAD has no body, so only a GET tells a missing key from a missing bucket, or why it is refused.
        const reason = await client.getObject({ Bucket, Key, Range: "bytes=0-0" }, { abortSignal }).then(
          ({ Body }) => void (Body as Readable).destroy(),
          (thrown: Error) => thrown,
        );
        if (status === 404 && /^(NoSuchKey|InvalidRange)$/.test(reason?.name ?? "NoSuchKey"))
          return undefined;
        throw reason ?? error;
      }
    },

    async open(Bucket, Key, abortSignal) {
      const reply = await client.getObject({ Bucket, Key }, { abortSignal });
      const { ContentLength: size, ContentType: contentType, ContentEncoding: contentEncoding } = reply;
      return { body: reply.Body as Readable, size, contentType, contentEncoding };
    },

    async put(Bucket, Key, { body, size, contentType, contentEncoding }, signal) {
      const upload = new Upload({
        client,
        params: {
          ContentType: contentType,
          ContentEncoding: contentEncoding,
          ...extraArgs,
          Bucket,
          Key,
          Body: body,
        },
        partSize: partSize(size, MOST_PARTS),
        queueSize: 2,
      });
      signal.addEventListener("abort", () => void upload.abort());
      try {
        await upload.done();
      } catch (error) {
        // Parts are billed. By itself the client drops them only after those under way, too late for a killed task.
        const UploadId = upload.uploadId;
        if (signal.aborted && UploadId) await client.abortMultipartUpload({ Bucket, Key, UploadId });
        throw error;
      }
    },

    async delete(Bucket, Key, abortSignal) {
      await client.deleteObject({ Bucket, Key }, { abortSignal });
    },
  };
}

/** S3, or a service with its API. */
export function s3Hook(access: S3Access & Access = {}): ObjectStore {
  const service = { connect: (connection: Connection) => connect(connection, access), explain };
  return objectStore("s3", calling(service, access.awsConnId ?? DEFAULT_CONNECTION, access));
}
