import { cpSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { root, shippedFiles } from "./layout.js";

const dist = path.join(root, "dist");
const stampFile = path.join(dist, ".inputs");
const CONFIGURATION = ["package.json", "package-lock.json", "tsconfig.json", "tsconfig.build.json"];

/** @returns {boolean} */
export function isBuildCurrent() {
  return existsSync(stampFile) && readFileSync(stampFile, "utf8") === describeInputs();
}

/**
 * Compiles the sources to dist/ and copies their assets beside them.
 * @param {() => Promise<void>} compile
 * @returns {Promise<void>}
 */
export async function build(compile) {
  const inputs = describeInputs();
  // dist/console is a build of its own.
  for (const name of [".inputs", "db", "worker", "web"])
    rmSync(path.join(dist, name), { recursive: true, force: true });
  await compile();
  for (const file of shippedFiles().filter(isAsset)) cpSync(path.join(root, file), path.join(dist, file));
  writeFileSync(stampFile, inputs);
}

/**
 * @param {string} file
 * @returns {boolean}
 */
function isAsset(file) {
  return file.startsWith("worker/cli/scaffold/") || file.endsWith(".d.ts") || !/\.[jt]s$/.test(file);
}

/** @returns {string} */
function describeInputs() {
  return [...CONFIGURATION, ...shippedFiles()]
    .map((file) => {
      const stats = statSync(path.join(root, file), { throwIfNoEntry: false });
      return `${file} ${stats?.size} ${stats?.mtimeMs}\n`;
    })
    .join("");
}
