// Loads one file, and turns either outcome into something to publish.
import type { Db } from "../../db/client/connect.ts";
import type { DagGraph } from "../sdk/graph.ts";
import { bundleFile } from "./bundle.ts";
import { matchGlobs } from "./declared-files.ts";
import { type Inputs, MOST_FILES, readInput, sha256, takeInput } from "./inputs.ts";
import { inspectFile, type Inspection } from "./inspect-file.ts";
import { LoadError, locatedMessage, type Problem } from "./problem.ts";
import { digestOfMatches, type Reading } from "./reading.ts";
import { isScript } from "./scripts.ts";
import { storeBundle } from "./store-bundle.ts";

const LONGEST_MESSAGE = 4000;

/** An element of the JSON that publish_files() takes. A file that is gone has only its name. */
export interface FileChange {
  filename: string;
  reading?: Reading;
  bundleHash?: string;
  dags?: { dagId: string; line: number | null; graphHash: string; graph: DagGraph }[];
  problem?: Problem;
}

export interface FileLoad extends Pick<Inspection, "filename" | "listing" | "inputs" | "evaluate"> {
  db: Db;
  projectFolder: string;
  previous: Reading | undefined;
}

/** PostgreSQL's text holds neither NUL nor half of a surrogate pair. */
function storable(text: string): string {
  return text.slice(0, LONGEST_MESSAGE).toWellFormed().replaceAll("\0", "\uFFFD");
}

export function failedChange(
  filename: string,
  reading: Reading,
  stage: "bundling" | "evaluation",
  { source, line, stack, message: cause }: Problem,
): FileChange {
  const message = storable(locatedMessage({ source, line, message: cause }));
  return {
    filename,
    reading: { ...reading, failure: { stage, digest: sha256(message) } },
    problem: { message, source, line, stack: stack && storable(stack) },
  };
}

/** The cause may lie in a data file, so those stay watched although the load did not get to them. */
async function watchDataFiles(
  inputs: Inputs,
  globs: string[],
  missingFile: string | undefined,
): Promise<void> {
  const declared = (await matchGlobs(inputs.root, globs)).slice(0, MOST_FILES);
  for (const file of missingFile === undefined ? declared : [...declared, missingFile]) {
    if (!inputs.digests.has(file)) inputs.digests.set(file, (await readInput(inputs.root, file)).digest);
  }
}

/** The line of an import statement leaves no trace in the stack of its failure. */
function locateImport(problem: Problem, sources: Map<string, string>): Problem {
  const quoted = /(?:find the package|has no module|requested module) ["'](.+?)["']/.exec(
    problem.message,
  )?.[1];
  if (problem.line !== undefined || quoted === undefined) return problem;
  for (const [source, text] of sources) {
    const index = text
      .split("\n")
      .findIndex((line) => line.includes(`"${quoted}"`) || line.includes(`'${quoted}'`));
    if (index >= 0) return { ...problem, source, line: index + 1 };
  }
  return problem;
}

/** Throws only for faults that are not the author's, such as a database that is down. */
export async function loadFile({ db, projectFolder, previous, ...load }: FileLoad): Promise<FileChange> {
  const inspection: Inspection = load;
  const { filename, listing, inputs } = load;
  const readingOf = async (globs: string[], dagIds: string[]): Promise<Reading> => ({
    inputs: [...inputs.digests].sort(),
    ...(inspection.declared ?? { globs, matches: await digestOfMatches(listing.root, globs) }),
    dagIds,
  });

  let sources: Map<string, string> | undefined;
  try {
    await takeInput(inputs, filename);
    const bundled = await bundleFile(inputs, filename);
    sources = bundled.sources;
    const { graphs, files } = (await isScript(bundled, projectFolder))
      ? { graphs: [], files: [] }
      : await inspectFile(inspection, bundled.code);
    const dags = graphs.map((graph) => ({
      dagId: graph.dagId,
      line: graph.line,
      graphHash: sha256(JSON.stringify(graph)),
      graph,
    }));
    return {
      filename,
      reading: await readingOf(
        [],
        dags.map(({ dagId }) => dagId),
      ),
      bundleHash: dags.length > 0 ? await storeBundle(db, filename, bundled, files) : undefined,
      dags,
    };
  } catch (error) {
    if (!(error instanceof LoadError)) throw error;
    const globs = inspection.declared?.globs ?? previous?.globs ?? [];
    await watchDataFiles(inputs, globs, error.problem.missingFile);
    const reading = await readingOf(globs, previous?.dagIds ?? []);
    return sources
      ? failedChange(filename, reading, "evaluation", locateImport(error.problem, sources))
      : failedChange(filename, reading, "bundling", error.problem);
  }
}
