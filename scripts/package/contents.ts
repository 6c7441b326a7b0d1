import { existsSync, readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import path from "node:path";
import ts from "typescript";
import { packageNameOf } from "../../worker/loader/packages.ts";

export interface Manifest {
  name: string;
  bin: Record<string, string>;
  exports: Record<string, string | Record<string, string>>;
  dependencies: Record<string, string>;
  peerDependencies: Record<string, string>;
}

const UNWANTED = /\.test\.|(^|\/)(test-support|fixtures)\/|(^|\/)\.|\.(map|tgz|tsbuildinfo)$/;

/** The console bundles others' code, whose licenses must go with it. */
const LICENSES = "dist/console/third-party-licenses.txt";

export function readManifest(folder: string): Manifest {
  return JSON.parse(readFileSync(path.join(folder, "package.json"), "utf8")) as Manifest;
}

function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.relative(folder, path.join(entry.parentPath, entry.name)))
    .filter((file) => !file.startsWith("node_modules/"));
}

/** Also those of `import()` and `import.meta.resolve()`, which fail only once their feature is used. */
function importsOf(code: string): string[] {
  const found: string[] = [];
  const source = ts.createSourceFile("module.js", code, ts.ScriptTarget.Latest);
  function visit(node: ts.Node): void {
    let name: ts.Node | undefined;
    if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) name = node.moduleSpecifier;
    if (ts.isCallExpression(node) && /^import(\.meta\.resolve)?$/.test(node.expression.getText(source)))
      name = node.arguments[0];
    if (name && ts.isStringLiteral(name)) found.push(name.text);
    ts.forEachChild(node, visit);
  }
  visit(source);
  return found;
}

function linksOf(markdown: string): string[] {
  return [...markdown.matchAll(/\]\((?!\w+:)([^)#\s]+)[^)]*\)/g)].map(([, target = ""]) => target);
}

/** What an unpacked package holds that it shouldn't, and what its own files name that it lacks. */
export function faultsInContents(folder: string): string[] {
  const manifest = readManifest(folder);
  const files = filesIn(folder);
  const faults = files.filter((file) => UNWANTED.test(file)).map((file) => `${file} should not be shipped`);
  if (!files.includes(LICENSES)) faults.push(`${LICENSES} is missing`);
  const read = (file: string): string => readFileSync(path.join(folder, file), "utf8");
  const need = (from: string, target: string): void => {
    if (!existsSync(path.join(folder, path.dirname(from), target)))
      faults.push(`${from} names ${target}, which is missing`);
  };

  for (const entry of [manifest.bin, ...Object.values(manifest.exports)])
    for (const target of typeof entry === "string" ? [entry] : Object.values(entry))
      need("package.json", target);

  for (const file of files.filter((name) => name.endsWith(".md")))
    for (const target of linksOf(read(file))) need(file, target);

  const declared = [
    manifest.name,
    ...Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }),
  ];
  const used = new Set<string>();
  // The console is bundled, and imports nothing.
  for (const file of files.filter((name) => name.endsWith(".js") && !name.startsWith("dist/console/"))) {
    for (const specifier of importsOf(read(file))) {
      if (specifier.startsWith(".")) need(file, specifier);
      else if (!isBuiltin(specifier)) {
        const name = packageNameOf(specifier);
        used.add(name);
        if (!declared.includes(name)) faults.push(`${file} imports ${name}, which is no dependency`);
      }
    }
  }
  for (const name of Object.keys(manifest.dependencies))
    if (!used.has(name) && !name.startsWith("@types/")) faults.push(`Nothing imports the dependency ${name}`);
  return faults;
}
