// Where a bundle's parts lie on disk, under one root.
import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";

export const FILES_FOLDER = "dags";
export const CODE_FILE = "bundle.mjs";

export interface UnpackedBundle {
  /** Laid out like the DAGs folder, with the declared files. Tasks run in it. */
  folder: string;
  codeFile: string;
}

export interface UnpackedVersion extends UnpackedBundle {
  dagId: string;
}

export interface DataFile {
  /** Relative to the DAGs folder. */
  path: string;
  content: Buffer;
  isExecutable: boolean;
}

export function layoutOf(root: string): UnpackedBundle {
  return { folder: path.join(root, FILES_FOLDER), codeFile: path.join(root, CODE_FILE) };
}

export async function writeCode(root: string, code: Uint8Array): Promise<void> {
  const { folder, codeFile } = layoutOf(root);
  await mkdir(folder, { recursive: true });
  await writeFile(codeFile, code);
}

/** Also makes the DAG file's own folder, so that its `__dirname` exists. */
export async function writeData(root: string, filename: string, files: DataFile[]): Promise<void> {
  const { folder } = layoutOf(root);
  for (const parent of new Set(
    [filename, ...files.map((file) => file.path)].map((file) => path.dirname(file)),
  )) {
    await mkdir(path.join(folder, parent), { recursive: true });
  }
  for (const file of files) {
    await writeFile(path.join(folder, file.path), file.content, { mode: file.isExecutable ? 0o755 : 0o644 });
  }
}
