// Programs that tasks start live in the DAGs folder too, and loading must not run them.
import { readFile } from "node:fs/promises";
import { findPackageJSON } from "node:module";
import path from "node:path";
import type { BundledCode } from "./bundle.ts";
import { isPackageImport, packageNameOf } from "./packages.ts";

const SIGN_OF_DAGS = /(\bfrom|\bimport|\brequire)[\s(]*["']millrace(\/[\w-]+)?["']|\bdag\(/;
const SIGN_OF_A_PROGRAM = /^#!|\bfetch\(|\bprocess\.(argv|stdin|getBuiltinModule)\b/;

/** True of a package that is missing too, so that evaluation names it. */
async function mayWrapMillrace(name: string, projectFolder: string): Promise<boolean> {
  try {
    const manifestFile = findPackageJSON(name, path.join(projectFolder, "package.json")) ?? "";
    const manifest = JSON.parse(await readFile(manifestFile, "utf8")) as Record<string, object | undefined>;
    return "millrace" in { ...manifest.dependencies, ...manifest.peerDependencies };
  } catch {
    return true;
  }
}

/** Whether the code has no way to define a DAG, and has one to act on the world. */
export async function isScript({ sources, packages }: BundledCode, projectFolder: string): Promise<boolean> {
  const texts = [...sources.values()];
  if (texts.some((text) => SIGN_OF_DAGS.test(text))) return false;
  for (const name of new Set(packages.filter(isPackageImport).map(packageNameOf))) {
    if (await mayWrapMillrace(name, projectFolder)) return false;
  }
  return packages.length > 0 || texts.some((text) => SIGN_OF_A_PROGRAM.test(text));
}
