import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { contentSecurityPolicy } from "./policy.ts";

/** What is worth working out only once for a file of a build. */
export interface PackedFile {
  gzipped: Buffer<ArrayBuffer>;
  etag: string;
  policy: string;
}

export async function packFile(file: string): Promise<PackedFile> {
  const body = await readFile(file);
  return {
    gzipped: await promisify(gzip)(body),
    etag: `W/"${createHash("sha256").update(body).digest("base64url")}"`,
    policy: contentSecurityPolicy(file.endsWith(".html") ? body.toString() : ""),
  };
}
