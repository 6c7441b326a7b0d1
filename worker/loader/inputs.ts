// The files that one load read, with a digest of exactly the bytes that it got.
import { createHash } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
import path from "node:path";
import type { DataFile } from "./layout.ts";
import { LoadError } from "./problem.ts";

const MEGABYTE = 1024 * 1024;
export const LARGEST_FILE_BYTES = 16 * MEGABYTE;
const LARGEST_BUNDLE_BYTES = 64 * MEGABYTE;
export const MOST_FILES = 10_000;

const TOO_MUCH_ADVICE = "Keep large data in a database or an object store, and have a task read it there.";

export function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** For a file that can't be used, `digest` is the reason, so that a change of reason counts as a change. */
export async function readInput(root: string, file: string): Promise<{ digest: string; read?: DataFile }> {
  try {
    const location = path.join(root, file);
    const stats = await stat(location);
    if (!stats.isFile()) return { digest: "is not a regular file" };
    if (stats.size > LARGEST_FILE_BYTES) {
      return {
        digest: `is over the limit of ${LARGEST_FILE_BYTES / MEGABYTE} MB for a file. ${TOO_MUCH_ADVICE}`,
      };
    }
    const read = { path: file, content: await readFile(location), isExecutable: (stats.mode & 0o100) !== 0 };
    return { digest: sha256(read.content) + (read.isExecutable ? "x" : ""), read };
  } catch (error) {
    return { digest: `can't be read (${(error as NodeJS.ErrnoException).code ?? String(error)})` };
  }
}

export interface Inputs {
  root: string;
  /** By path, relative to `root`. */
  digests: Map<string, string>;
  bytes: number;
}

/** Reads a file for a bundle, within the limits, and notes it even when that fails. */
export async function takeInput(inputs: Inputs, file: string): Promise<DataFile> {
  const { digest, read } = await readInput(inputs.root, file);
  if (!inputs.digests.has(file)) {
    inputs.digests.set(file, digest);
    inputs.bytes += read?.content.length ?? 0;
  }
  if (!read) throw new LoadError({ message: `${file} ${digest}` });
  if (inputs.bytes > LARGEST_BUNDLE_BYTES || inputs.digests.size > MOST_FILES) {
    throw new LoadError({
      message:
        `With its imports and declared files it is over the limit of ${LARGEST_BUNDLE_BYTES / MEGABYTE} MB ` +
        `or ${MOST_FILES} files. ${TOO_MUCH_ADVICE}`,
    });
  }
  return read;
}
