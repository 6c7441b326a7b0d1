// The console's build holds copies of libraries and a font, whose licences ask that their notices go with them.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { findPackageJSON } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";

interface Manifest {
  name: string;
  version: string;
  license?: string;
  dependencies?: Record<string, string>;
}

const importedPackage = /^(?:import|export|}|@import)[^"\n]*"((?:@[\w.-]+\/)?\w[\w.-]*)(?:\/[^"]*)?";$/gm;

/** The notices of the packages that these sources import, and of all that those depend on. */
export function licensesFor(sources: string[]): string {
  const notices = new Map<string, string>();

  function add(name: string, importer: string): void {
    const file = findPackageJSON(name, pathToFileURL(importer));
    if (!file || !existsSync(file)) throw new Error(`${importer} needs ${name}, which is not installed`);
    const { version, license, dependencies = {} } = JSON.parse(readFileSync(file, "utf8")) as Manifest;
    const title = `${name} ${version}`;
    if (notices.has(title)) return;
    const folder = path.dirname(file);
    const texts = readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isFile() && /^(licen[cs]e|notice)/i.test(entry.name))
      .map((entry) => readFileSync(path.join(folder, entry.name), "utf8").trim());
    notices.set(title, [`==== ${title} (${license})`, ...texts].join("\n\n"));
    for (const dependency of Object.keys(dependencies)) add(dependency, file);
  }

  for (const source of sources.filter((file) => /\.(tsx?|css)$/.test(file)))
    for (const [, name] of readFileSync(source, "utf8").matchAll(importedPackage)) add(name!, source);
  // Next imports it for every page.
  add("react-dom", import.meta.filename);
  return `${[...notices.values()].sort().join("\n\n")}\n`;
}
