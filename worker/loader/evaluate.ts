// Runs users' code, so only child processes import this. Runners do, so its imports stay light.
import { realpathSync } from "node:fs";
import { setSourceMapsSupport } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { collectDags, type DagDefinition } from "../sdk/registry.ts";
import type { UnpackedBundle, UnpackedVersion } from "./layout.ts";
import { lendPackages } from "./packages.ts";
import { openingBundles } from "./runtime.ts";

const evaluated = new Map<string, Promise<DagDefinition[]>>();
let importCount = 0;

/** Runs the bundle's top level afresh, in its folder, and returns the DAGs that it defined. */
export function evaluateBundle(bundle: UnpackedBundle, projectFolder: string): Promise<DagDefinition[]> {
  return collectDags(async () => {
    setSourceMapsSupport(true, { nodeModules: false });
    const codeFile = realpathSync(bundle.codeFile);
    lendPackages(projectFolder, path.dirname(codeFile));
    lendPackages(projectFolder, bundle.folder);
    // Node runs a module once for each URL.
    const url = `${pathToFileURL(codeFile).href}?${++importCount}`;
    const previousFolder = process.cwd();
    openingBundles.set(url, { folder: bundle.folder, projectFolder });
    process.chdir(bundle.folder);
    try {
      await import(url);
    } finally {
      openingBundles.delete(url);
      process.chdir(previousFolder);
    }
  });
}

/** All the DAGs of the version's file. A process evaluates a file once, unless that fails. */
export function evaluateVersion(unpacked: UnpackedVersion, projectFolder: string): Promise<DagDefinition[]> {
  let definitions = evaluated.get(unpacked.codeFile);
  if (!definitions) {
    definitions = evaluateBundle(unpacked, projectFolder);
    evaluated.set(unpacked.codeFile, definitions);
    definitions.catch(() => evaluated.delete(unpacked.codeFile));
  }
  return definitions;
}
