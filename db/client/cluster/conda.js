// Plain JavaScript, because the launcher uses it to fetch Node while still on an old one.
import { spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";

/**
 * Where fetched programs are kept. Root's are outside its home, which the server's user can't enter.
 * @returns {string}
 */
export function cacheFolder() {
  if (process.getuid?.() === 0) return "/var/cache/millrace";
  return path.join(process.env.XDG_CACHE_HOME || path.join(homedir(), ".cache"), "millrace");
}

/** @returns {string[]} */
export function pathFolders() {
  return (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
}

/**
 * @param {string} program
 * @returns {string | undefined}
 */
export function findOnPath(program) {
  return pathFolders()
    .map((folder) => path.join(folder, program))
    .find((file) => existsSync(file));
}

/**
 * Installs a conda-forge package as `<cache>/<name>-<version>`.
 * @param {string} name
 * @param {number | string} version
 * @returns {Promise<string | undefined>} Its bin folder, or undefined if micromamba is missing or failed.
 */
export async function fetchFromConda(name, version) {
  const micromamba = findOnPath("micromamba") ?? process.env.MAMBA_EXE;
  if (!micromamba) return undefined;
  const link = path.join(cacheFolder(), `${name}-${version}`);
  process.stderr.write(`Fetching ${name} ${version} from conda-forge into ${link} (first time only)\n`);

  const umask = process.umask(0o022);
  try {
    // An environment can't be moved, so it is made under a unique name and published by a link.
    // That way an interrupted or a simultaneous fetch never shows half of one.
    mkdirSync(path.join(cacheFolder(), "environments"), { recursive: true });
    const prefix = mkdtempSync(path.join(cacheFolder(), "environments", `${name}-${version}-`));
    rmSync(prefix, { recursive: true });
    const fetched = await createEnvironment(micromamba, prefix, `${name}=${version}`);
    if (fetched && !existsSync(link)) {
      rmSync(link, { force: true });
      symlinkSync(prefix, link);
    } else {
      rmSync(prefix, { recursive: true, force: true });
    }
  } finally {
    process.umask(umask);
  }
  return existsSync(link) ? path.join(link, "bin") : undefined;
}

/**
 * @param {string} micromamba
 * @param {string} prefix
 * @param {string} spec
 * @returns {Promise<boolean>}
 */
function createEnvironment(micromamba, prefix, spec) {
  const options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix", prefix];
  return new Promise((resolve) => {
    spawn(micromamba, ["create", ...options, spec], { stdio: ["ignore", 2, 2] })
      .on("error", () => resolve(false))
      .on("exit", (code) => resolve(code === 0));
  });
}
