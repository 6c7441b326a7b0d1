import { stat } from "node:fs/promises";
import path from "node:path";
import { defineSensor } from "../../sdk/sensor.ts";

export interface FileSensorOptions {
  /** A file, a folder or a glob, on the worker. A folder counts once it holds a file. */
  filepath: string;
}

async function findFiles(filepath: string): Promise<string[]> {
  const stats = await stat(filepath).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT" && error.code !== "ENOTDIR") throw error;
  });
  if (stats?.isFile()) return [path.resolve(filepath)];
  const { glob } = await import("tinyglobby");
  if (stats) return glob("**", { cwd: filepath, absolute: true, dot: true });

  const parts = path.resolve(filepath).split(path.sep);
  const firstWild = parts.findIndex((part) => /[*?[{]/.test(part));
  if (firstWild < 0) return [];
  return glob(parts.slice(firstWild).join("/"), {
    cwd: parts.slice(0, firstWild).join("/") || "/",
    absolute: true,
  });
}

/** Waits for a file. Its XCom is the path of the first that matches, by name. */
export const fileSensor = defineSensor<FileSensorOptions, string | undefined>({
  name: "fileSensor",
  options: { filepath: { kind: "text", required: true, knownAs: ["path"] } },
  validate({ filepath }) {
    if (filepath.trim() === "") throw new Error("filepath is empty.");
  },
  async check({ filepath }) {
    const [first] = (await findFiles(filepath)).sort();
    console.log(first ? `Found ${first}.` : `Nothing matches ${path.resolve(filepath)} yet.`);
    return first;
  },
});
