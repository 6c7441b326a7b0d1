import { isUtf8 } from "node:buffer";
import { call } from "../../db/client/call.ts";
import type { Db } from "../../db/client/connect.ts";
import type { BundledCode } from "./bundle.ts";
import { sha256 } from "./inputs.ts";
import { CODE_FILE, type DataFile } from "./layout.ts";

/** Below this, sending a content again costs less than asking whether the database has it. */
const SMALL_BYTES = 64 * 1024;

/** Stores a file's code, sources and declared files, and returns the hash that names them together. */
export async function storeBundle(
  db: Db,
  filename: string,
  bundled: BundledCode,
  data: DataFile[],
): Promise<string> {
  const sources = [...bundled.sources.keys()].sort();
  const parts = [
    { role: "code", path: CODE_FILE, content: Buffer.from(bundled.code), isExecutable: false },
    ...sources.map((path) => ({
      role: "source",
      path,
      content: Buffer.from(bundled.sources.get(path) ?? ""),
      isExecutable: false,
    })),
    ...data.map((file) => ({ role: "data", ...file })),
  ].map((part) => ({ ...part, hash: sha256(part.content) }));
  const files = JSON.stringify(
    parts.map(({ role, path, hash, isExecutable }) => ({
      role,
      path,
      content_hash: hash,
      is_executable: isExecutable,
    })),
  );
  const bundleHash = sha256(JSON.stringify([filename, files]));

  const contents = new Map(parts.map(({ hash, content }) => [hash, content]));
  const large = parts.filter(({ content }) => content.length > SMALL_BYTES).map(({ hash }) => hash);
  if (large.length > 0) {
    const known = db
      .selectFrom("millrace_engine.contents")
      .select("content_hash")
      .where("content_hash", "in", large);
    for (const { content_hash } of await known.execute()) contents.delete(content_hash);
  }
  await call(db, "store_bundle", {
    bundle_hash: bundleHash,
    filename,
    files,
    content_hashes: [...contents.keys()],
    contents: [...contents.values()],
    are_text: [...contents.values()].map((content) => isUtf8(content) && !content.includes(0)),
  });
  return bundleHash;
}
