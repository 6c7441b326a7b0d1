import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { cacheFolder, fetchFromConda, pathFolders } from "../../db/client/cluster/conda.js";
import { fail } from "./failure.js";
import { isSupportedNode } from "./node-version.js";

const FETCHED_MAJOR = 24;

/**
 * A supported Node: this one, else an installed one, else a fetched one.
 * @returns {Promise<string>}
 */
export async function findNode() {
  if (isSupportedNode(process.version)) return process.execPath;
  const folders = [
    ...pathFolders(),
    path.join(cacheFolder(), `nodejs-${FETCHED_MAJOR}`, "bin"),
    ...managedFolders(),
  ];
  const folder = folders.find(holdsSupportedNode) ?? (await fetchFromConda("nodejs", FETCHED_MAJOR));
  if (folder) return path.join(folder, "node");
  const command = process.platform === "darwin" ? "brew install node" : `nvm install ${FETCHED_MAJOR}`;
  return fail(
    `Millrace needs Node 22.18+ or 24+, and this is ${process.version}: run \`${command}\`, or see https://nodejs.org/en/download`,
  );
}

/**
 * The versions that nvm, fnm, Volta, asdf and mise have installed, newest of each first.
 * @returns {string[]}
 */
function managedFolders() {
  const home = homedir();
  return [
    path.join(process.env.NVM_DIR ?? path.join(home, ".nvm"), "versions/node"),
    path.join(process.env.FNM_DIR ?? path.join(home, ".local/share/fnm"), "node-versions"),
    path.join(home, ".volta/tools/image/node"),
    path.join(home, ".asdf/installs/nodejs"),
    path.join(home, ".local/share/mise/installs/node"),
  ]
    .filter((parent) => existsSync(parent))
    .flatMap((parent) =>
      readdirSync(parent)
        .sort()
        .reverse()
        .map((version) => path.join(parent, version)),
    )
    .flatMap((folder) => [path.join(folder, "bin"), path.join(folder, "installation/bin")]);
}

/**
 * @param {string} folder
 * @returns {boolean}
 */
function holdsSupportedNode(folder) {
  const node = path.join(folder, "node");
  if (node === process.execPath || !existsSync(node)) return false;
  const { status, stdout } = spawnSync(node, ["--version"], { encoding: "utf8" });
  return status === 0 && isSupportedNode(stdout.trim());
}
