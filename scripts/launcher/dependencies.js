import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { root } from "./layout.js";

/** @typedef {{ version?: string, optional?: boolean }} Package */

/**
 * Whether node_modules holds what the lockfile asks for, however it got there.
 * @returns {boolean}
 */
export function areDependenciesCurrent() {
  /** @type {Record<string, Package>} */
  const locked = JSON.parse(readFileSync(path.join(root, "package-lock.json"), "utf8")).packages;
  return Object.entries(locked).every(
    ([folder, { version, optional }]) => folder === "" || optional || installedVersion(folder) === version,
  );
}

/**
 * The arguments for npm. They overrule what an outer `npm pack --dry-run` or `npm install -g` hands down,
 * and skip scripts, of which ours would start the launcher again.
 * @returns {string[]}
 */
export function installArguments() {
  const command = existsSync(path.join(root, "node_modules")) ? ["install", "--no-save"] : ["ci"];
  return [...command, "--include=dev", "--ignore-scripts", "--no-dry-run", "--no-global", "--prefix", root];
}

/**
 * @param {string} folder
 * @returns {string | undefined}
 */
function installedVersion(folder) {
  const manifest = path.join(root, folder, "package.json");
  return existsSync(manifest) ? JSON.parse(readFileSync(manifest, "utf8")).version : undefined;
}
