// The data and script files that DAGs ask to have stored with their version.
import { isUtf8 } from "node:buffer";
import { existsSync } from "node:fs";
import path from "node:path";
import { glob, isDynamicPattern } from "tinyglobby";
import type { DagGraph } from "../sdk/graph.ts";
import { TemplateError } from "../sdk/templates/errors.ts";
import { checkTemplateSyntax } from "../sdk/templates/render.ts";
import { type Inputs, readInput, takeInput } from "./inputs.ts";
import type { DataFile } from "./layout.ts";
import { LoadError } from "./problem.ts";

const OFF_LIMITS = "but that must be a path inside the DAGs folder, without `..`, and never a dotfile.";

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

function refusal(filename: string, graph: DagGraph, message: string): LoadError {
  return new LoadError({ message, source: filename, line: graph.line ?? undefined });
}

/** Watches the path either way, since a file that appears there changes the outcome. */
async function isPresent(inputs: Inputs, file: string): Promise<boolean> {
  if (existsSync(path.join(inputs.root, file))) return true;
  inputs.digests.set(file, (await readInput(inputs.root, file)).digest);
  return false;
}

/** A name must exist. A wildcard may match nothing, unless it was plainly meant to count from the DAG file. */
async function checkPattern(
  inputs: Inputs,
  filename: string,
  graph: DagGraph,
  pattern: string,
): Promise<void> {
  const lists = `The DAG "${graph.dagId}" lists "${pattern}" in its files`;
  if (isOffLimits(pattern)) throw refusal(filename, graph, `${lists}, ${OFF_LIMITS}`);
  if (pattern.startsWith("!") || (await matchGlobs(inputs.root, [pattern])).length > 0) return;
  const beside = await matchGlobs(path.join(inputs.root, path.dirname(filename)), [pattern]);
  if (beside.length === 0 && (isDynamicPattern(pattern) || (await isPresent(inputs, pattern)))) return;
  const advice = beside.length > 0 ? `, so write "${path.join(path.dirname(filename), pattern)}"` : "";
  throw refusal(
    filename,
    graph,
    `${lists}, which matches nothing. Paths count from the top of the DAGs folder${advice}.`,
  );
}

/** Looks beside the DAG file, as Airflow does, and then at the top of the folder. */
async function findScript(
  inputs: Inputs,
  filename: string,
  graph: DagGraph,
  script: DagGraph["scripts"][number],
): Promise<string> {
  const names = `The task "${script.taskId}" names the script "${script.path}"`;
  if (isOffLimits(script.path)) throw refusal(filename, graph, `${names}, ${OFF_LIMITS}`);
  for (const file of [path.join(path.dirname(filename), script.path), script.path]) {
    if (await isPresent(inputs, file)) return file;
  }
  throw refusal(
    filename,
    graph,
    `${names}, which is neither beside the DAG file nor at the top of the DAGs folder.`,
  );
}

function checkScript(origin: string, content: Buffer): void {
  if (!isUtf8(content))
    throw new LoadError({ message: `The script ${origin} is not text. Save it as UTF-8.`, source: origin });
  try {
    checkTemplateSyntax(content.toString());
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    const advice = "Put text that only looks like a template between {% raw %} and {% endraw %}.";
    throw new LoadError({ message: `${error.message}\n${advice}`, source: origin, line: error.line });
  }
}

/** A script is stored under the name that its task uses, so that the task finds it from its working directory. */
export async function readDeclaredFiles(
  inputs: Inputs,
  filename: string,
  graphs: DagGraph[],
): Promise<DataFile[]> {
  const origins = new Map<string, string>();
  // One list at a time, so that a DAG's "!" pattern takes nothing from another.
  for (const graph of new Map(graphs.map((graph) => [graph.files.join("\0"), graph])).values()) {
    for (const pattern of graph.files) await checkPattern(inputs, filename, graph, pattern);
    for (const match of await matchGlobs(inputs.root, graph.files)) origins.set(match, match);
  }
  for (const graph of graphs) {
    for (const script of graph.scripts) {
      const origin = await findScript(inputs, filename, graph, script);
      if ((origins.get(script.path) ?? origin) !== origin) {
        const message = `The script "${script.path}" could be ${origin} or the declared ${script.path}. Rename one of them.`;
        throw refusal(filename, graph, message);
      }
      origins.set(script.path, origin);
    }
  }
  const files: DataFile[] = [];
  const scripts = new Set(
    graphs.flatMap((graph) => graph.scripts.flatMap((script) => (script.isVerbatim ? [] : script.path))),
  );
  for (const [stored, origin] of [...origins].sort()) {
    const file = await takeInput(inputs, origin);
    if (scripts.has(stored)) checkScript(origin, file.content);
    files.push({ ...file, path: stored });
  }
  return files;
}
