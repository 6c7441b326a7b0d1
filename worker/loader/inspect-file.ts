// One file's way from the folder to checked graphs and a bundle. Nothing here touches the database.
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import type { DagGraph } from "../sdk/graph.ts";
import { bundleFile } from "./bundle.ts";
import type { InspectedDag } from "./child.ts";
import { globsOf, readDeclaredFiles } from "./declared-files.ts";
import type { Listing } from "./folder.ts";
import type { Inputs } from "./inputs.ts";
import { type DataFile, layoutOf, type UnpackedBundle, writeCode, writeData } from "./layout.ts";
import { LoadError } from "./problem.ts";
import { digestOfMatches, type Reading } from "./reading.ts";
import { refuseIfUnstable } from "./stability.ts";

export interface Inspection {
  filename: string;
  listing: Listing;
  inputs: Inputs;
  evaluate: (bundle: UnpackedBundle) => Promise<InspectedDag[]>;
  /** Set as soon as it is known, so that a failure later on still knows what to watch. */
  declared?: Pick<Reading, "globs" | "matches">;
}

async function withCodeOnDisk<T>(code: Uint8Array, job: (root: string) => Promise<T>): Promise<T> {
  const root = await realpath(await mkdtemp(path.join(tmpdir(), "millrace-load-")));
  try {
    await writeCode(root, code);
    return await job(root);
  } finally {
    await rm(root, { recursive: true, force: true });
  }
}

/** Importing another DAG file, say for an asset that it exports, also runs its `dag()` calls. They stay its own. */
async function idsOfImportedFiles(inspection: Inspection, dags: InspectedDag[]): Promise<Set<string>> {
  const { filename, listing, inputs, evaluate } = inspection;
  const ids = new Set<string>();
  for (const origin of new Set(dags.map((dag) => dag.origin))) {
    if (origin === undefined || origin === filename || !listing.filenames.has(origin)) continue;
    const { code } = await bundleFile(inputs, origin);
    const theirs = await withCodeOnDisk(code, (root) =>
      evaluate({ ...layoutOf(root), folder: listing.root }),
    );
    for (const dag of theirs) if (dag.origin === origin) ids.add(dag.graph.dagId);
  }
  return ids;
}

function explainUndeclaredFile(error: unknown): never {
  if (!(error instanceof LoadError) || error.problem.missingFile === undefined) throw error;
  const file = error.problem.missingFile;
  const message = `It reads "${file}", which workers will not have. Keep it in the DAGs folder and list it in the DAG's \`files\`.`;
  throw new LoadError({ ...error.problem, message });
}

/**
 * Evaluates the code twice: in the DAGs folder, to learn which files it declares, and then with those files alone,
 * as a worker will.
 */
export function inspectFile(
  inspection: Inspection,
  code: Uint8Array,
): Promise<{ graphs: DagGraph[]; files: DataFile[] }> {
  const { filename, listing, inputs, evaluate } = inspection;
  return withCodeOnDisk(code, async (root) => {
    const dags = await evaluate({ ...layoutOf(root), folder: listing.root });
    const graphs = dags.map((dag) => dag.graph);
    const globs = globsOf(graphs);
    inspection.declared = { globs, matches: await digestOfMatches(listing.root, globs) };
    if (graphs.length === 0) return { graphs, files: [] };

    const files = await readDeclaredFiles(inputs, filename, graphs);
    await writeData(root, filename, files);
    const again = await evaluate(layoutOf(root)).catch(explainUndeclaredFile);
    refuseIfUnstable(
      filename,
      graphs,
      again.map((dag) => dag.graph),
    );

    const othersIds = await idsOfImportedFiles(inspection, dags);
    return { graphs: graphs.filter((graph) => !othersIds.has(graph.dagId)), files };
  });
}
