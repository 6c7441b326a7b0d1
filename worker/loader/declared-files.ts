// The data and script files that DAGs ask to have stored with their version.
import path from "node:path";
import { glob, isDynamicPattern } from "tinyglobby";
import type { DagGraph } from "../sdk/graph.ts";
import { type Inputs, readInput, takeInput } from "./inputs.ts";
import type { DataFile } from "./layout.ts";
import { LoadError } from "./problem.ts";

/** True of dotfiles, which tend to hold secrets, and of whatever lies outside the folder. */
function isOffLimits(file: string): boolean {
  return path.isAbsolute(file) || /(^|\/)\./.test(path.normalize(file).replace(/^\.\/?$/, ""));
}

export async function matchGlobs(root: string, globs: string[]): Promise<string[]> {
  if (globs.length === 0) return [];
  const matches = await glob(globs, { cwd: root, ignore: ["**/node_modules"] });
  return matches.filter((file) => !isOffLimits(file)).sort();
}

export function globsOf(graphs: DagGraph[]): string[] {
  return [...new Set(graphs.flatMap((graph) => graph.files))].filter((pattern) => !isOffLimits(pattern));
}

/** What must exist, with the words that say who asks for it. A pattern with wildcards may match nothing. */
function namedFiles(graph: DagGraph): { name: string; asker: string; isScript: boolean }[] {
  return [
    ...graph.files.map((name) => ({ name, asker: `The DAG "${graph.dagId}" lists`, isScript: false })),
    ...graph.scripts.map(({ path: name, taskId }) => ({
      name,
      asker: `The task "${taskId}" names the script`,
      isScript: true,
    })),
  ];
}

export async function readDeclaredFiles(
  inputs: Inputs,
  filename: string,
  graphs: DagGraph[],
): Promise<DataFile[]> {
  const paths = new Set<string>();
  for (const graph of graphs) {
    // Each DAG's own, so that one's "!" pattern takes nothing from another.
    const matches = await matchGlobs(inputs.root, globsOf([graph]));
    for (const match of matches) paths.add(match);

    for (const { name, asker, isScript } of namedFiles(graph)) {
      const file = path.normalize(name);
      const refusal = (why: string): LoadError =>
        new LoadError({
          message: `${asker} "${name}", ${why}`,
          source: filename,
          line: graph.line ?? undefined,
        });
      if (isOffLimits(file)) {
        throw refusal("but only files inside the DAGs folder can be stored, and never dotfiles.");
      }
      if (paths.has(file) || (!isScript && isDynamicPattern(name))) continue;
      const { digest, read } = await readInput(inputs.root, file);
      if (read) paths.add(file);
      else if (isScript || digest.includes("ENOENT")) {
        inputs.digests.set(file, digest);
        throw refusal(`which ${digest}. Its path counts from the top of the DAGs folder.`);
      }
    }
  }
  const files: DataFile[] = [];
  for (const file of [...paths].sort()) files.push(await takeInput(inputs, file));
  return files;
}
