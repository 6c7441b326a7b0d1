import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { root } from "../launcher/layout.js";

/** Installing into an empty cache is the slowest step. */
const COMMAND_LIMIT_MS = 600_000;

const OF_THE_CLONE = /^(npm_(lifecycle_|package_|config_local_prefix)|NODE_PATH$|MILLRACE_(?!POSTGRES_BIN))/;

/** A user's shell has none of the clone's settings or programs. */
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !OF_THE_CLONE.test(name))),
  PATH: (process.env.PATH ?? "")
    .split(path.delimiter)
    .filter((folder) => !folder.includes("node_modules"))
    .join(path.delimiter),
};

/** Gives a command's stdout. If it fails, the error has all that it printed. */
export async function run(folder: string, command: string, ...args: string[]): Promise<string> {
  const options = { cwd: folder, env, timeout: COMMAND_LIMIT_MS };
  const { stdout } = await promisify(execFile)(command, args, options).catch(
    (cause: Error & { stdout: string }) => {
      throw new Error(`${cause.message}${cause.stdout}`, { cause });
    },
  );
  return stdout;
}

export function millrace(project: string, ...args: string[]): Promise<string> {
  return run(project, path.join(project, "node_modules/.bin/millrace"), ...args);
}

export function write(project: string, name: string, text: string): string {
  const file = path.join(project, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text);
  return file;
}

/** Packs the clone into an empty folder. */
export async function pack(folder: string): Promise<string> {
  await run(root, "npm", "pack", "--pack-destination", folder);
  return path.join(folder, readdirSync(folder)[0] ?? "");
}

/** Makes a project as docs/installation.md says to. */
export async function install(project: string, tarball: string): Promise<void> {
  write(project, "package.json", '{ "private": true }\n');
  await run(project, "npm", "install", "--omit=dev", "--prefer-offline", "--no-audit", tarball);
  await millrace(project, "init");
}
