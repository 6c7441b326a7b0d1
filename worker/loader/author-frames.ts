// Reads the author's own files and lines out of a stack trace.
import path from "node:path";
import { fileURLToPath } from "node:url";
import { inspect } from "node:util";
import { FILES_FOLDER, type UnpackedBundle } from "./layout.ts";
import type { Problem } from "./problem.ts";

interface Frame {
  /** Relative to the DAGs folder. */
  source: string;
  line: number;
}

const FRAME = /^\s+at (?:async )?(?:.*? \()??(?<file>(?:file:\/\/)?\/.+):(?<line>\d+):\d+\)?$/;
const INSTALLATION = path.join(import.meta.dirname, "..", path.sep);

/** Innermost first. The source map names files as if they were unpacked beside the code. */
export function authorFrames(stack: string, { codeFile }: UnpackedBundle): Frame[] {
  const mappedFolder = path.join(path.dirname(codeFile), FILES_FOLDER);
  return stack.split("\n").flatMap((text) => {
    const { file: place, line } = FRAME.exec(text)?.groups ?? {};
    if (place === undefined) return [];
    const file = place.startsWith("file:") ? fileURLToPath(place) : place;
    if (file === codeFile || file.startsWith(INSTALLATION) || file.includes("/node_modules/")) return [];
    return [{ source: path.relative(mappedFolder, file), line: Number(line) }];
  });
}

export function describeThrown(thrown: unknown, bundle: UnpackedBundle): Problem {
  if (!(thrown instanceof Error)) return { message: `It threw ${inspect(thrown)}` };
  const frames = authorFrames(String(thrown.stack), bundle);
  const { code, path: file } = thrown as NodeJS.ErrnoException;
  const isPlain = thrown.name === "Error" || thrown.name === "DagError";
  const message = isPlain && thrown.message ? thrown.message : String(thrown);
  return {
    message: message.replaceAll(path.join(bundle.folder, path.sep), ""),
    ...frames[0],
    stack: frames.map(({ source, line }) => `${source}:${line}`).join("\n") || undefined,
    missingFile:
      code === "ENOENT" && file ? path.relative(bundle.folder, path.resolve(bundle.folder, file)) : undefined,
  };
}
