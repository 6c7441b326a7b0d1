import { readFileSync } from "node:fs";
import { findPackageJSON } from "node:module";
import type { Command } from "commander";
import { say } from "./terminal/streams.ts";

export function installedVersion(): string {
  const manifest = readFileSync(findPackageJSON(import.meta.url) ?? "", "utf8");
  return (JSON.parse(manifest) as { version: string }).version;
}

export function registerVersion(program: Command): void {
  program.version(installedVersion(), "-V, --version", "show the version");
  program
    .command("version")
    .description("Show the version")
    .action(() => say(installedVersion()));
}
