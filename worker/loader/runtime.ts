// What a bundle imports as "millrace:runtime". Stored bundles rely on openBundle, so it may only gain things.
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { isPackageImport, resolveRequire } from "./packages.ts";

export interface BundleSetting {
  folder: string;
  projectFolder: string;
}

interface ModuleLocals {
  meta: Pick<ImportMeta, "url" | "filename" | "dirname" | "resolve" | "main">;
  resolve: (specifier: string) => string;
}

/** By the URL under which each bundle is being imported. */
export const openingBundles = new Map<string, BundleSetting>();

export function openBundle(url: string): {
  require: (specifier: string) => unknown;
  enterModule: (source: string) => ModuleLocals;
} {
  const setting = openingBundles.get(url);
  if (!setting) throw new Error("A DAG's bundle can only be run by Millrace.");
  const { folder, projectFolder } = setting;
  const topFile = path.join(folder, "index.js");

  return {
    require: (specifier): unknown =>
      createRequire(topFile)(resolveRequire(specifier, topFile, projectFolder)),
    enterModule(source) {
      const filename = path.join(folder, source);
      const moduleUrl = pathToFileURL(filename).href;
      const resolve = (specifier: string): string => resolveRequire(specifier, filename, projectFolder);
      const resolveUrl = (specifier: string): string =>
        isPackageImport(specifier)
          ? pathToFileURL(resolve(specifier)).href
          : new URL(specifier, moduleUrl).href;
      return {
        meta: { url: moduleUrl, filename, dirname: path.dirname(filename), resolve: resolveUrl, main: false },
        resolve,
      };
    },
  };
}
